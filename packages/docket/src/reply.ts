import type { IncomingMessage } from "node:http";
import type { Reply } from "@watchbill/questions/view/view";
import { messageOf } from "@watchbill/shared/errors";
import { decodeText } from "@watchbill/shared/files";
import { parseJson } from "@watchbill/shared/json";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { HttpError } from "./guard.ts";

const MAX_KIB = 256;

const replySchema = z.strictObject({
  number: z.int(),
  shown: z.string(),
  choice: z.union([
    z.strictObject({ kind: z.literal("option"), label: z.string() }),
    z.strictObject({ kind: z.enum(["own-words", "dismiss"]) }),
  ]),
  text: z.string(),
  action: z.optional(z.enum(ANSWER_ACTIONS)),
});

export async function readReply(request: IncomingMessage): Promise<Reply> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The excess is read and dropped: a browser that is cut off while sending shows no reason.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_KIB * 1024) chunks.push(chunk);
  }
  if (size > MAX_KIB * 1024) throw new HttpError(413, `An answer may be at most ${MAX_KIB} KiB.`);
  try {
    const source = "The answer";
    return validate(replySchema, parseJson(decodeText(Buffer.concat(chunks), source), source), source);
  } catch (error) {
    throw new HttpError(400, messageOf(error));
  }
}

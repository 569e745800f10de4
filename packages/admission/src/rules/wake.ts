import { UsageError } from "@watchbill/shared/errors";
import { parseJson } from "@watchbill/shared/json";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";

const payloadShape = z.object({
  kind: z.nullish(z.string()),
  id: z.nullish(z.union([z.string(), z.number()])),
  role: z.nullish(z.string()),
  from: z.nullish(z.string()),
  channel_id: z.nullish(z.string()),
});

export interface Wake {
  kind: string;
  /** An issue's key, or the project's for a tick. */
  subject?: string;
  /** What tells this request from others on the same issue, such as its comment's URL. */
  id?: string;
  role?: string;
  channel?: string;
}

/** Reads `KIND` or `KIND on SUBJECT`, with or without a JSON payload after it, or a payload alone. */
export function parseWake(text: string): Wake {
  const [head = ""] = text.split("{", 1);
  const json = text.slice(head.length, text.lastIndexOf("}") + 1 || undefined);
  const payload = json ? validate(payloadShape, parseJson(json, "the payload"), "the payload") : {};
  const [, named, subject] = /^([a-z][a-z-]*)(?: +on +([\w./#-]*\w)|$)/.exec(head.trim()) ?? [];
  const kind = payload.from === "slack" ? "slack-mention" : (named ?? payload.kind);
  if (!kind) throw new UsageError('expected a wake such as "slot-free on SHOP-4"');
  const id = payload.id?.toString() || undefined;
  return { kind, subject, id, role: payload.role ?? undefined, channel: payload.channel_id ?? undefined };
}

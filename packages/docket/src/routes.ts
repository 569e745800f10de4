import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { SittingView, Snapshot } from "@watchbill/questions/view/view";
import { sha256 } from "@watchbill/shared/digest";
import { messageOf } from "@watchbill/shared/errors";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import * as z from "zod/mini";

const MAX_KIB = 256;
const APPLIED_KEPT = 100;

const replySchema = z.strictObject({
  key: z.optional(z.string()),
  number: z.int(),
  shown: z.string(),
  choice: z.union([
    z.strictObject({ kind: z.literal("option"), label: z.string() }),
    z.strictObject({ kind: z.literal("options"), labels: z.array(z.string()) }),
    z.strictObject({ kind: z.enum(["own-words", "dismiss"]) }),
  ]),
  text: z.string(),
  action: z.optional(z.enum(ANSWER_ACTIONS)),
});

const doneSchema = z.strictObject({ key: z.string() });

const limit = bodyLimit({
  maxSize: MAX_KIB * 1024,
  onError: (c) => c.text(`An answer may be at most ${MAX_KIB} KiB.`, 413),
});

export function docketRoutes(live: LiveSitting): Hono {
  const root = join(import.meta.dirname, "page");
  let applied: Snapshot["applied"] = [];
  return new Hono()
    .get("/sitting", async (c) => {
      // A long poll passes through any tunnel, where many would buffer a stream.
      const sitting = await live.waitFor(
        (view) => revisionOf(view) !== c.req.query("after"),
        c.req.raw.signal,
      );
      return c.json({ revision: revisionOf(sitting), sitting, applied });
    })
    .post("/answer", limit, async (c) => {
      const reply = await readBody(c, replySchema);
      const result = await live.send(reply);
      if (result.applied) applied = [...applied, { reply, result }].slice(-APPLIED_KEPT);
      return c.json(result);
    })
    .post("/done", limit, async (c) => c.json(await live.markDone((await readBody(c, doneSchema)).key)))
    .all("/answer", (c) => c.text("Use POST.", 405, { Allow: "POST" }))
    .get("/", serveStatic({ root, path: "index.html" }))
    .get("/:file", serveStatic({ root, rewriteRequestPath: (_path, c) => c.req.param("file") ?? "" }))
    .onError((error, c) => c.text(messageOf(error), error instanceof HTTPException ? error.status : 500));
}

function revisionOf(view: SittingView | undefined): string {
  return sha256(JSON.stringify([view]));
}

async function readBody<Schema extends z.ZodMiniType>(c: Context, schema: Schema): Promise<z.output<Schema>> {
  try {
    return validate(schema, await c.req.json(), "The request");
  } catch (error) {
    throw new HTTPException(400, { message: messageOf(error) });
  }
}

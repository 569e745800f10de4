// What each channel has been sent, and what it still has to be. One row holds it all, so one update decides.
import { sha256 } from "@watchbill/shared/digest";
import { itemKeySchema } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import type { Context, Table } from "@watchbill/storage";
import * as z from "zod/mini";
import { checkTopicUrl, withoutCredentials } from "./ntfy/topic.ts";

const entrySchema = z.object({
  key: itemKeySchema,
  digest: z.string(),
  /** Signed into the buttons. */
  nonce: z.string(),
  /** Names the key that signs its buttons. Only that host hears their taps. */
  signer: z.nullable(z.string()),
  next: z.nullable(z.enum(["send", "clear"])),
  due_at: z.number(),
  /** When a send last began. From then on the phone may be showing it. */
  tried_at: z.nullable(z.number()),
  failures: z.int(),
  /** The process that is carrying out `next`. */
  claim: z.nullable(z.object({ host: z.string(), pid: z.int(), until: z.number() })),
  /** The option of the first valid tap on these buttons. */
  tapped: z.nullable(z.string()),
  /** The nonces of buttons whose tap has been dealt with, so that a replay does nothing. */
  spent: z.array(z.string()),
});

const outboxSchema = z.object({
  /** By push id. An entry goes once its notification is cleared. */
  entries: z.record(z.string(), entrySchema),
  /** The time by which the server will have given back every request that we have made. */
  refilled_at: z.number(),
  /** Failures in a row, and when to try again. */
  failures: z.int(),
  retry_at: z.number(),
  /** The phone has been told that questions are being held back. */
  overflow_shown: z.boolean(),
});

export type Entry = z.output<typeof entrySchema>;
export type Outbox = z.output<typeof outboxSchema>;

const EMPTY: Outbox = { entries: {}, refilled_at: 0, failures: 0, retry_at: 0, overflow_shown: false };

/** The name of a topic's outbox, which does not give the topic away. */
export function topicChannel(topicUrl: string): string {
  return `ntfy-${sha256(withoutCredentials(checkTopicUrl("ntfy_url", topicUrl)), 16)}`;
}

function tableOf({ storage }: Context): Table<Outbox> {
  return storage.table({ name: "pushes", parse: (value, source) => validate(outboxSchema, value, source) });
}

export async function readOutbox(context: Context, channel: string): Promise<Outbox> {
  return (await tableOf(context).get(channel)) ?? EMPTY;
}

/** `change` edits a copy in place, and what it returns is passed on. It may be called twice. */
export async function editOutbox<Result>(
  context: Context,
  channel: string,
  change: (outbox: Outbox) => Result,
): Promise<Result> {
  let result: Result | undefined;
  await tableOf(context).update(channel, (stored) => {
    const outbox = structuredClone(stored ?? EMPTY);
    result = change(outbox);
    return JSON.stringify(outbox) === JSON.stringify(stored ?? EMPTY) ? stored : outbox;
  });
  return result as Result;
}

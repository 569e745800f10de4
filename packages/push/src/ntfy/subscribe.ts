import { createInterface } from "node:readline";
import { SECOND } from "@watchbill/shared/time";
import * as z from "zod/mini";
import { type RequestOptions, requestTopic } from "./request.ts";

/** ntfy sends a keepalive every 45 seconds, so a stream that misses two is dead. */
const STREAM_SILENCE = 100 * SECOND;
const POLL_SILENCE = 5 * SECOND;

const messageSchema = z.object({ event: z.literal("message"), message: z.string() });

/**
 * The text of every message that the server still has for a topic, oldest first. With `follow`, new ones
 * come after them until the connection ends.
 */
export async function* readTopic(
  topicUrl: string,
  { follow, ...options }: RequestOptions & { follow?: boolean } = {},
): AsyncGenerator<string> {
  const query = { since: "all", poll: follow ? "0" : "1" };
  const reply = await requestTopic(topicUrl, { ...options, method: "GET", path: "/json", query });
  reply.setTimeout(follow ? STREAM_SILENCE : POLL_SILENCE, () => reply.destroy(new Error("it fell silent")));
  try {
    for await (const line of createInterface({ input: reply })) {
      const { data } = messageSchema.safeParse(JSON.parse(line));
      if (data !== undefined) yield data.message;
    }
  } finally {
    reply.destroy();
  }
}

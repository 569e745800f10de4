import type { OutgoingHttpHeaders } from "node:http";
import { codeOf, messageOf, UsageError, WatchbillError } from "./errors.ts";
import { ellipsize, oneLine, plainText } from "./text.ts";
import { SECOND } from "./time.ts";

/** ntfy refuses a longer message, or turns it into an attachment. */
export const MAX_MESSAGE_BYTES = 4095;
const MAX_TITLE_LENGTH = 200;
const PUSH_TIMEOUT = 5 * SECOND;

export interface Push {
  title: string;
  message: string;
  /** `urgent` rings through on a phone. */
  priority: "default" | "high" | "urgent";
  /** ntfy's emoji names, such as `rotating_light`. */
  tags: readonly string[];
}

export interface PushOptions {
  timeout?: number;
  signal?: AbortSignal;
}

/** Refuses what cannot be a topic's address, without repeating it. `source` says where it was given. */
export function checkTopicUrl(source: string, text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || /^\/*$/.test(url.pathname)) {
    throw new UsageError(`${source} is not an ntfy topic's address`, "Expected https://SERVER/TOPIC.");
  }
  url.pathname = url.pathname.replace(/\/+$/, "");
  return url.href;
}

/** An address fit for a log. Whoever knows a topic's name can read it, so only the server is shown. */
export function redactTopicUrl(text: string): string {
  const origin = URL.canParse(text) ? new URL(text).origin : "";
  return origin.startsWith("http") ? `${origin}/***` : "***";
}

/**
 * Sends one notification, with `$NTFY_TOKEN` if it is set. Long text is cut to fit. There is no retry:
 * any failure throws `push_failed` within the timeout (default 5 s), and never names the topic.
 */
export async function sendPush(topicUrl: string, push: Push, options: PushOptions = {}): Promise<void> {
  const { timeout = PUSH_TIMEOUT, signal } = options;
  const status = await post(topicUrl, push, timeout, signal).catch((error: unknown) => {
    // A failure on each of a host's addresses has a code but no message.
    throw new WatchbillError("push_failed", messageOf(error) || (codeOf(error) ?? "no connection"));
  });
  if (status >= 200 && status < 300) return;
  const hint = status === 401 || status === 403 ? "Set NTFY_TOKEN to a token for this topic." : undefined;
  throw new WatchbillError("push_failed", `the server answered HTTP ${status}`, { hint });
}

async function post(topicUrl: string, push: Push, timeout: number, signal?: AbortSignal): Promise<number> {
  const url = checkTopicUrl("the push address", topicUrl);
  const { request } = url.startsWith("https:") ? await import("node:https") : await import("node:http");
  let timer: NodeJS.Timeout | undefined;
  return new Promise<number>((resolve, reject) => {
    const sent = request(url, { method: "POST", headers: headersOf(push), agent: false, signal }, (reply) => {
      resolve(reply.statusCode ?? 0);
      reply.destroy();
    });
    timer = setTimeout(() => sent.destroy(new Error(`no reply within ${timeout / SECOND} s`)), timeout);
    sent.on("error", reject).end(Buffer.from(clipToBytes(plainText(push.message), MAX_MESSAGE_BYTES)));
  }).finally(() => clearTimeout(timer));
}

function headersOf({ title, priority, tags }: Push): OutgoingHttpHeaders {
  const token = process.env.NTFY_TOKEN?.trim();
  return {
    "Content-Type": "text/plain; charset=utf-8",
    Title: encodeHeader(ellipsize(oneLine(title), MAX_TITLE_LENGTH)),
    Priority: priority,
    Tags: tags.join(","),
    ...(token ? { Authorization: `Bearer ${token}` } : {}),
  };
}

/** A header carries only ASCII, so ntfy reads RFC 2047 words in it. */
function encodeHeader(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=` : text;
}

/** At most `limit` bytes of UTF-8, in whole characters, ending in an ellipsis where something was cut. */
export function clipToBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit - Buffer.byteLength("…")));
  return `${text.slice(0, read)}…`;
}

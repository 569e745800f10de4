import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import { getProxyForUrl } from "proxy-from-env";
import { withoutCredentials } from "./topic.ts";

const REPLY_TIMEOUT = 5 * SECOND;

export interface RequestOptions {
  /** How long the server has to start its reply. */
  timeout?: number;
  signal?: AbortSignal;
  /** Sends no credentials, as a phone's button does not. */
  anonymous?: boolean;
}

interface Request extends RequestOptions {
  method: "GET" | "POST" | "PUT";
  /** What follows the topic in the path. */
  path?: string;
  query?: Record<string, string>;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

/** It never names the topic. `status` is undefined if the server gave no reply. */
export class PushError extends WatchbillError {
  readonly status: number | undefined;
  readonly isForbidden: boolean;

  constructor(message: string, status?: number) {
    const isForbidden = status === 401 || status === 403;
    super("push_failed", message, {
      hint: isForbidden ? "Set NTFY_TOKEN to a token for this topic." : undefined,
    });
    this.status = status;
    this.isForbidden = isForbidden;
  }
}

/** One request about a topic, with `$NTFY_TOKEN` and by the usual proxy variables. It follows no redirect. */
export async function requestTopic(topicUrl: string, request: Request): Promise<IncomingMessage> {
  const reply = await send(topicUrl, request).catch((error: unknown) => {
    // A failure on each of a host's addresses has a code but no message.
    throw new PushError(messageOf(error) || (codeOf(error) ?? "no connection"));
  });
  const { statusCode: status = 0 } = reply;
  if (status >= 200 && status < 300) return reply;
  reply.destroy();
  throw new PushError(`the server answered HTTP ${status}`, status);
}

async function send(topicUrl: string, options: Request): Promise<IncomingMessage> {
  const { method, path = "", query = {}, body, anonymous, signal, timeout = REPLY_TIMEOUT } = options;
  const url = new URL(anonymous ? withoutCredentials(topicUrl) : topicUrl);
  url.pathname += path;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const token = anonymous ? undefined : process.env.NTFY_TOKEN?.trim();
  const headers = { ...options.headers, ...(token ? { Authorization: `Bearer ${token}` } : {}) };
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const agent = await agentFor(url);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<IncomingMessage>((resolve, reject) => {
    const sent = request(url, { method, headers, agent, signal }, resolve);
    timer = setTimeout(() => {
      // A request that still waits for a proxy's tunnel has no socket to report the error.
      reject(new Error(`no reply within ${timeout / SECOND} s`));
      sent.destroy();
    }, timeout);
    sent.on("error", reject).end(body === undefined ? undefined : Buffer.from(body));
  }).finally(() => clearTimeout(timer));
}

async function agentFor(url: URL): Promise<Agent | false> {
  const found = getProxyForUrl(url.href);
  if (found === "") return false;
  // The library gives a bare `host:port` the scheme of the target, where curl and others assume http.
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, "http:");
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy);
}

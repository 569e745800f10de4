import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import { serveOnLoopback } from "./loopback.ts";

export interface ReceivedPush {
  path: string;
  /** Decoded, as a phone would show it. */
  title: string;
  message: string;
  priority: string;
  tags: string[];
  headers: IncomingHttpHeaders;
}

export interface NtfyStandIn {
  /** The address of a topic named `secret-topic`. */
  url: string;
  /** Every request so far, accepted or not. */
  pushes: ReceivedPush[];
  /** The status of later replies. With `"never"`, a request is read and left hanging. */
  reply: number | "never";
}

/** A loopback server that takes messages as ntfy does, for as long as the current test lasts. */
export async function ntfyStandIn(reply: NtfyStandIn["reply"] = 200): Promise<NtfyStandIn> {
  const standIn: NtfyStandIn = { url: "", pushes: [], reply };
  const origin = await serveOnLoopback(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (body === undefined) return;
    const { url: path = "", headers } = request;
    standIn.pushes.push({
      path,
      title: decodeHeader(`${headers.title ?? ""}`),
      message: body.toString(),
      priority: `${headers.priority ?? "default"}`,
      tags: `${headers.tags ?? ""}`.split(",").filter(Boolean),
      headers,
    });
    if (standIn.reply !== "never") response.writeHead(body.length < 4096 ? standIn.reply : 400).end("{}");
  });
  standIn.url = `${origin}/secret-topic`;
  return standIn;
}

function decodeHeader(text: string): string {
  return text.replace(/=\?UTF-8\?B\?(.*?)\?=/gi, (_word, base64: string) =>
    Buffer.from(base64, "base64").toString(),
  );
}

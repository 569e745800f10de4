import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CancelledNotificationSchema, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { HEADERS } from "@watchbill/escalations/orchestrator/identity";
import { bearerFrom } from "@watchbill/escalations/orchestrator/token";
import { note, warn } from "@watchbill/shared/cli";
import { messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { isLoopback, type Rejection, rejectionOf } from "./http-guard.ts";
import { isOwnConnection } from "./peer.ts";
import { createMcpServer } from "./server.ts";
import type { Served } from "./tool.ts";

export interface Listener {
  port: number;
  host?: string;
  tokenFile?: string;
}

const SESSION_HEADER = "mcp-session-id";

const OTHER_USER: Rejection = {
  status: 403,
  message: "only the user who started this server may call it, unless it is started with --token-file",
};

/** The calls under way, each with its client's session and request id, which a cancellation names. */
const underWay = new Map<AbortController, string>();

/** Serves until the process is ended. */
export async function serveHttp(
  served: Served,
  { port, host = "127.0.0.1", tokenFile }: Listener,
): Promise<void> {
  const guard = {
    loopback: isLoopback(host),
    bearer: tokenFile === undefined ? undefined : bearerFrom(tokenFile),
  };
  if (!guard.loopback && guard.bearer === undefined) {
    throw new UsageError(`--host ${host} is not loopback, so it needs --token-file`);
  }
  const listener = createServer((request, response) => {
    const isAdmitted = guard.bearer !== undefined || isOwnConnection(request.socket);
    const rejection = isAdmitted ? (rejectionOf(request.headers, guard) ?? misdirected(request)) : OTHER_USER;
    if (rejection !== undefined) return reject(response, rejection);
    answer(served, request, response).catch((error: unknown) => {
      warn(`a request failed: ${messageOf(error)}`);
      response.destroy();
    });
  });
  await once(listener.listen(port, host), "listening").catch((cause: unknown) => {
    throw new WatchbillError("cannot_listen", `cannot serve on ${host} port ${port}: ${messageOf(cause)}`, {
      hint: "Choose another port. `--http 0` picks a free one.",
    });
  });
  const bound = (listener.address() as AddressInfo).port;
  note(`Serving ${served.queue.id} at http://${isIPv6(host) ? `[${host}]` : host}:${bound}/mcp`);
  await once(listener, "close");
}

function misdirected({ url = "", method }: IncomingMessage): Rejection | undefined {
  if (!/^\/mcp\/?(\?|$)/.test(url)) return { status: 404, message: "the endpoint is /mcp" };
  return method === "POST" ? undefined : { status: 405, message: "only POST is served" };
}

function reject(response: ServerResponse, { status, message }: Rejection): void {
  response
    .writeHead(status, {
      "content-type": "application/json",
      connection: "close",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...(status === 405 && { allow: "POST" }),
    })
    .end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }));
}

// Each request gets a server of its own. A session's id is never checked, so clients outlive a restart.
async function answer(served: Served, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const header = (name: string): string | undefined => request.headers[name]?.toString();
  const session = header(SESSION_HEADER) ?? "";
  const hangUp = new AbortController();
  const replied = new Promise<boolean>((settle) => {
    response.once("finish", () => settle(true));
    hangUp.signal.addEventListener("abort", () => settle(false));
  });
  const server = createMcpServer({
    ...served,
    authority: { identity: header(HEADERS.identity) || undefined, levels: header(HEADERS.levels) },
    forwarded: header(HEADERS.forwarded) !== undefined,
    connection: session,
    ended: hangUp.signal,
    replyTo: () => replied,
  });
  response.once("close", () => {
    hangUp.abort();
    underWay.delete(hangUp);
    void server.close();
  });
  const transport = new StreamableHTTPServerTransport({ maxRequestBodySize: MAX_RECORD_BYTES });
  // A client that times out keeps the connection open, and cancels in another request.
  if (session === "") response.setHeader(SESSION_HEADER, randomUUID());
  transport.onmessage = (message): void => {
    if (isJSONRPCRequest(message)) underWay.set(hangUp, `${session} ${message.id}`);
  };
  server.setNotificationHandler(CancelledNotificationSchema, ({ params }) => {
    for (const [call, name] of underWay) if (name === `${session} ${params.requestId}`) call.abort();
  });
  await server.connect(transport);
  await transport.handleRequest(request, response);
}

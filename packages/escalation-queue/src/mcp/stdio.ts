import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  isJSONRPCResultResponse,
  type JSONRPCMessage,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { warn } from "@watchbill/shared/cli";
import { codeOf } from "@watchbill/shared/errors";
import { findWorktree } from "@watchbill/shared/project/root";
import { createMcpServer } from "./server.ts";
import type { Served, Session } from "./tool.ts";

class ConfirmingTransport extends StdioServerTransport {
  readonly #awaited = new Map<RequestId, (sent: boolean) => void>();

  replyTo(request: RequestId, cancelled: AbortSignal): Promise<boolean> {
    if (cancelled.aborted) return Promise.resolve(false);
    return new Promise<boolean>((settle) => {
      this.#awaited.set(request, settle);
      cancelled.addEventListener("abort", () => settle(false));
    }).finally(() => this.#awaited.delete(request));
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const sending = super.send(message);
    const settle = isJSONRPCResultResponse(message) ? this.#awaited.get(message.id) : undefined;
    // Writes finish in order, so an empty one reports on the reply before it.
    if (settle !== undefined) process.stdout.write("", (error) => settle(!error));
    await sending;
  }
}

/** Serves until the client hangs up and the calls that it had begun are finished. */
export async function serveStdio(session: Served & Pick<Session, "authority">): Promise<void> {
  const transport = new ConfirmingTransport();
  const hangUp = new AbortController();
  process.stdin.once("end", () => hangUp.abort());
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") warn(`stopping, since a reply cannot be written: ${error.message}`);
    hangUp.abort();
    process.stdin.destroy();
  });
  const server = createMcpServer({
    ...session,
    connection: "stdio",
    local: { folder: findWorktree() },
    ended: hangUp.signal,
    replyTo: (request, cancelled) => transport.replyTo(request, cancelled),
  });
  server.onerror = (error: Error): void => warn(error.message);
  await server.connect(transport);
  await once(process, "beforeExit");
}

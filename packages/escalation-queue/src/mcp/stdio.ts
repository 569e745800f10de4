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
import type { Session } from "./tool.ts";

class ConfirmingTransport extends StdioServerTransport {
  readonly afterReply = new Map<RequestId, () => void>();

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!isJSONRPCResultResponse(message)) return;
    const work = this.afterReply.get(message.id);
    if (work === undefined) return;
    this.afterReply.delete(message.id);
    // Writes finish in order, so an empty one reports on the reply before it.
    process.stdout.write("", (error) => error || work());
  }
}

/** Serves until the client hangs up and the calls that it had begun are finished. */
export async function serveStdio(
  session: Pick<Session, "queue" | "queueDir" | "route" | "worker" | "authority">,
): Promise<void> {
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
    worktree: findWorktree(),
    ended: hangUp.signal,
    afterReply: (request, work) => transport.afterReply.set(request, work),
  });
  server.server.onerror = (error: Error): void => warn(error.message);
  await server.connect(transport);
  await once(process, "beforeExit");
}

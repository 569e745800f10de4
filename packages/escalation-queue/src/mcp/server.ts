import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { version } from "../../package.json";
import { askingTools } from "./asking-tools.ts";
import { filingTools } from "./filing-tools.ts";
import { readingTools } from "./reading-tools.ts";
import { rulingTools } from "./ruling-tools.ts";
import type { Session } from "./tool.ts";

export function createMcpServer(session: Session): McpServer {
  const server = new McpServer({ name: "escalation-queue", version });
  for (const register of [
    ...askingTools,
    ...filingTools,
    ...readingTools,
    ...(session.worker ? [] : rulingTools),
  ]) {
    register(server, session);
  }
  return server;
}

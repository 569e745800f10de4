import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startQueueServer } from "@watchbill/testkit/orchestrator";
import { onTestFinished } from "vitest";

async function connect(transport) {
  const client = new Client({ name: "test", version: "0" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const call = async (name, parameters = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: parameters });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  };
  return { client, call };
}

export function connectTo(url, headers = {}) {
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
}

export function overStdio(box, authority = {}, args = []) {
  const limits = Object.entries(authority).flatMap(([name, value]) => [`--${name}`, value]);
  return connect(
    new StdioClientTransport({
      command: "escalation-queue",
      args: ["mcp", ...limits, ...args],
      cwd: box.project,
      env: box.env,
    }),
  );
}

export async function overHttp(box, authority = {}) {
  const headers = Object.entries(authority).map(([name, value]) => [`X-Escalation-${name}`, value]);
  return connectTo(await startQueueServer(box), Object.fromEntries(headers));
}

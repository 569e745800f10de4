import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { sandbox, until } from "@watchbill/testkit";
import { NtfyServer } from "@watchbill/testkit/ntfy-server";
import { expect, onTestFinished } from "vitest";

export const OPTIONS = ["--option", "Drop", "--option", "Keep"];

/** A project with these settings, and shorthands for its verbs. */
export function project(settings) {
  const box = sandbox();
  box.repository();
  if (settings) box.write({ "watchbill.json": settings }, box.fleet);
  const watchbill = (...args) => box.run("watchbill", args);
  const queue = (...args) => box.run("escalation-queue", args);
  return {
    box,
    watchbill,
    queue,
    ask: async (question, ...flags) => (await watchbill("ask", question, ...OPTIONS, ...flags)).json.id,
    startAsking: (question) => box.start("watchbill", ["ask", question, ...OPTIONS, "--wait"]),
    statusOf: async (id) => (await queue("show", id)).json.status,
  };
}

/** A project with replies on, and its real server. */
export async function withReplies(serverSettings = {}, flags = []) {
  const [shop, ntfy] = [project(), await NtfyServer.start(serverSettings)];
  expect(await shop.watchbill("notify", ntfy.url, "--replies", ...flags)).toMatchObject({ exitCode: 0 });
  const pushesOf = async (text) => (await ntfy.events()).filter(({ message }) => message?.includes(text));
  /** The buttons of the `nth` push that has this text. */
  const buttonsOf = async (text, nth = 1) =>
    (await until(async () => (await pushesOf(text))[nth - 1])).actions;
  return { ...shop, ntfy, pushesOf, buttonsOf };
}

export async function mcpClient({ project: cwd, env }) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: "escalation-queue", args: ["mcp"], cwd, env }));
  onTestFinished(() => client.close());
  return client;
}

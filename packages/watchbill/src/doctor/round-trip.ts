// Takes a question to its answer through the very programs that a client starts, on a scratch fleet root.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { version } from "../../package.json";
import { outputOf, type Place } from "./check.ts";

async function inScratch<Result>(
  work: (place: Place & { env: Record<string, string> }) => Promise<Result>,
): Promise<Result> {
  const cwd = mkdtempSync(join(tmpdir(), "watchbill-doctor-"));
  try {
    // Nothing else is passed on, so no session, database or phone is involved.
    return await work({
      cwd,
      env: { PATH: process.env.PATH ?? "", HOME: cwd, CLAUDE_FLEET_ROOT: join(cwd, "fleet") },
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function askThroughServer(launcher: string): Promise<string> {
  return inScratch(async (place) => {
    const client = new Client({ name: "watchbill-doctor", version });
    const call = async (name: string, input: Record<string, unknown>): Promise<Record<string, unknown>> => {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const [{ text }] = content as [{ text: string }];
      if (isError) throw new Error(`${name} failed: ${text}`);
      return JSON.parse(text);
    };
    try {
      await client.connect(
        new StdioClientTransport({ command: launcher, args: ["mcp"], stderr: "ignore", ...place }),
      );
      const { id } = await call("ask_human", { question: "Does it work?", options: ["Yes"] });
      await answerFirst(launcher, place);
      const { resolution } = await call("wait_for_answer", { escalation_id: id, timeout_seconds: 10 });
      if (!String(resolution).includes("Yes")) throw new Error("the answer did not come back");
      return "a question was asked, answered and collected";
    } finally {
      await client.close();
    }
  });
}

export function allowThroughHook(launcher: string): Promise<string> {
  return inScratch(async (place) => {
    const event = {
      session_id: "doctor",
      cwd: place.cwd,
      tool_name: "Bash",
      tool_input: { command: "true" },
    };
    const unattended = { ...place, env: { ...place.env, WATCHBILL_UNATTENDED: "1" } };
    const decision = outputOf([launcher, "hook", "permission"], unattended, JSON.stringify(event));
    let hasEnded = false;
    void Promise.allSettled([decision]).then(() => {
      hasEnded = true;
    });
    // Until the hook has filed its question, there is nothing to answer.
    while (!hasEnded) await answerFirst(launcher, place).catch(() => {});
    if (!(await decision).includes('"behavior":"allow"')) throw new Error("the approval did not come back");
    return "a permission prompt was carried and allowed";
  });
}

async function answerFirst(launcher: string, place: Place): Promise<void> {
  await outputOf([launcher], place);
  await outputOf([launcher, "answer", "1=A"], place);
}

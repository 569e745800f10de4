// Questions as agents ask them and people answer them, through the built binaries.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { timeAsync, timeCommand } from "./measure.ts";

export const SESSION = "bench";
const DETAIL = "The new one drops the last row of a file with no final newline. ".repeat(8);
const OPTIONS = ["Keep it for one release", "Fix the new one first", "Drop it now"];

let asked = 0;
const nextQuestion = (): string => `Should task ${++asked} keep the old importer?`;

/** Makes the box a repository in which a session of Claude Code is working. */
export function startSession(box: Sandbox): void {
  box.repository();
  Object.assign(box.env, {
    CLAUDE_CODE_SESSION_ID: SESSION,
    CLAUDE_CODE_SESSION_ATTENDED: "1",
    CLAUDE_PID: `${process.pid}`,
  });
}

export function askArguments(): string[] {
  return ["ask", nextQuestion(), "--detail", DETAIL, ...OPTIONS.flatMap((option) => ["--option", option])];
}

export function timeAsk(box: Sandbox, program: string = "watchbill"): number {
  return timeCommand(box, [program, ...askArguments()], { prints: /"joined":false/ });
}

export function output(box: Sandbox, [program = "", ...args]: readonly string[]): string {
  return execFileSync(program, args, { cwd: box.project, env: box.env, maxBuffer: 2 ** 30 }).toString();
}

/** Shows a brief, so that its questions can be answered, and gives them. */
export function showBrief(box: Sandbox): { number: number; escalation_id: string }[] {
  return JSON.parse(output(box, ["prepare-sitting", "brief", "--json"])).live;
}

export interface Server {
  /** Asks a new question, and gives the time that took. */
  ask: () => Promise<number>;
  close: () => Promise<void>;
}

export async function startMcpServer(box: Sandbox): Promise<Server> {
  const client = new Client({ name: "bench", version: "0" });
  const env = box.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: "watchbill", args: ["mcp"], cwd: box.project, env }),
  );
  const ask = async (): Promise<void> => {
    const question = { question: nextQuestion(), detail: DETAIL, options: OPTIONS };
    const reply = await client.callTool({ name: "ask_human", arguments: question });
    if (reply.isError) throw new Error(`ask_human failed: ${JSON.stringify(reply.content)}`);
  };
  return { ask: () => timeAsync(ask), close: () => client.close() };
}

/** Asks through one server, which is far quicker than a process for each. */
export async function askMany(box: Sandbox, count: number): Promise<void> {
  const server = await startMcpServer(box);
  try {
    for (let done = 0; done < count; done++) await server.ask();
  } finally {
    await server.close();
  }
}

/** Saves the fleet root, and gives a function that puts it back, so that every sample starts alike. */
export function saveFleet(box: Sandbox): () => void {
  const copy = `${box.fleet}-saved`;
  rmSync(copy, { recursive: true, force: true });
  cpSync(box.fleet, copy, { recursive: true });
  return () => {
    rmSync(box.fleet, { recursive: true });
    cpSync(copy, box.fleet, { recursive: true });
    // Otherwise the sample's first sync would pay for these writes.
    execFileSync("sync");
  };
}

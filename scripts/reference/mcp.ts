import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { code, list, page, prose, table } from "./markdown.ts";

const RULES = [
  "A result is the JSON of the [matching verb](escalation-queue.md), as text and as structured content, where a list is under `result`. The asking tools give [the short reply](watchbill.md#wait).",
  "A refusal is a result, `{error, code}`. A bad value, or a missing or closed record, may have no `code`. A ruling that lost is the stored record with `applied: false`.",
  "`escalate_blocker` adds `action`: `terminate_cleanly`, or `keep_driving` if the record could not be read back.",
  "A result has at most 20,000 characters. A longer list comes as `{result, left_out, next_offset}`. A longer record names its cut fields in `left_out`, for `get_escalation`'s `field`.",
  'Null, `""`, `"null"` and `"undefined"` leave an optional parameter out. A list, number or boolean may come as JSON text. Any other mismatch is an MCP error that says what to send.',
  "The asker is Codex's `_meta.threadId`, else `caller` (`{session_id, cwd, agent_id?}`, which a hook fills in), else the session that started the server, else the worktree. Over HTTP, give `worktree` or `caller`.",
  "Ids repeat between queues, so each description ends with a block that starts `THIS ENDPOINT SERVES: <queue> (kind=project, project=<name>).` Another `project_root` is refused.",
];

/** Asks the built server, in a scratch project. */
async function toolsOf(binary: string, ...flags: string[]): Promise<Tool[]> {
  const cwd = mkdtempSync(join(tmpdir(), "reference-"));
  const client = new Client({ name: "reference", version: "0" });
  try {
    const env = { HOME: cwd, CLAUDE_FLEET_ROOT: join(cwd, "fleet") };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [binary, "mcp", ...flags], cwd, env }),
    );
    return (await client.listTools()).tools;
  } finally {
    await client.close();
    rmSync(cwd, { recursive: true });
  }
}

interface Parameter {
  type?: string;
  description?: string;
  anyOf?: Parameter[];
}

function typeOf({ type, anyOf = [] }: Parameter): string {
  return type ?? anyOf.map(typeOf).join(" or ");
}

function describe({
  name,
  description = "",
  inputSchema: { properties = {}, required = [] },
}: Tool): string[] {
  const rows = Object.entries<Parameter>(properties).map(([key, parameter]) => [
    code(key),
    `${typeOf(parameter)}${required.includes(key) ? ", required" : ""}`,
    prose(parameter.description ?? ""),
  ]);
  const [ownWords = ""] = description.split("THIS ENDPOINT SERVES");
  return [`## ${name}`, prose(ownWords.trim()), table(["Parameter", "Type", "Meaning"], rows)];
}

export async function mcpPage(binary: string): Promise<string> {
  const [all, forWorkers] = await Promise.all([toolsOf(binary), toolsOf(binary, "--worker")]);
  const ruling = all.map(({ name }) => name).filter((name) => !forWorkers.some((tool) => tool.name === name));
  return page(
    "MCP tools",
    `\`escalation-queue mcp\` serves all of these. \`watchbill mcp\` and \`--worker\` leave out ${ruling.map(code).join(", ")}.`,
    list(RULES),
    ...all.flatMap(describe),
  );
}

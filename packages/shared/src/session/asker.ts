// Who is calling, as the shell, a hook or an MCP call tells it.
import { hostname } from "node:os";
import { basename } from "node:path";
import { branchOf, checkoutId } from "../project/identity.ts";
import { findWorktree } from "../project/root.ts";
import type { Asker } from "../schemas/ask.ts";
import { oneLine } from "../text.ts";
import { identifyCaller, ownPid } from "./caller.ts";
import { ancestors } from "./processes.ts";

export type { Asker };

export type Client = "claude-code" | "codex";

/** What a hook's event says of its session. Claude Code's MCP calls carry it in the argument `caller`. */
export interface SessionFacts {
  session_id?: string | null;
  agent_id?: string | null;
  cwd?: string;
}

/** The asker behind a command in a shell: a client's session, or with none the worktree. */
export function askerFromShell(env: NodeJS.ProcessEnv = process.env, cwd?: string): Asker {
  const claude = env.CLAUDE_CODE_SESSION_ID?.trim();
  const codex = env.CODEX_THREAD_ID?.trim();
  return claude && (!codex || isClaudeInnermost(env))
    ? askerFrom("claude-code", { session_id: claude, cwd }, env)
    : askerFrom("codex", { session_id: codex, cwd }, env);
}

/** The asker behind a hook's event. `client` is for a hook that was installed for one client. */
export function askerFromHook(
  event: SessionFacts,
  client?: Client,
  env: NodeJS.ProcessEnv = process.env,
): Asker {
  const isCodex = "turn_id" in event || env.CODEX_THREAD_ID === event.session_id;
  return askerFrom(client ?? (isCodex ? "codex" : "claude-code"), event, env);
}

export function askerFrom(client: Client, facts: SessionFacts, env: NodeJS.ProcessEnv): Asker {
  const session = facts.session_id?.trim() || null;
  const worktree = findWorktree(facts.cwd);
  return {
    host: hostname(),
    client: session && client,
    session,
    subagent: (session && facts.agent_id) || null,
    pid: session && client === "claude-code" ? (ownPid(identifyCaller(env)) ?? null) : null,
    worktree,
    worktree_id: checkoutId(worktree),
    branch: branchOf(worktree) ?? null,
  };
}

// A client that is started in the other's shell inherits its variables, so only the process tree can tell.
function isClaudeInnermost(env: NodeJS.ProcessEnv): boolean {
  const claudePid = identifyCaller(env).pid;
  for (const { pid, name } of ancestors()) {
    if (name.startsWith("codex")) return false;
    if (pid === claudePid) return true;
  }
  // Codex's sandbox hides the processes outside it.
  return false;
}

/** Equal for the calls of one session and its subagents, or of the scripts in one worktree. */
export function sessionKey({ session, worktree_id, worktree }: Asker): string {
  return session === null ? `worktree:${worktree_id ?? worktree}` : `session:${session}`;
}

export function isSameAsker(left: Asker, right: Asker): boolean {
  return sessionKey(left) === sessionKey(right) && left.subagent === right.subagent;
}

const CLIENT_NAMES: Readonly<Record<string, string>> = { "claude-code": "Claude Code", codex: "Codex" };

/** For a person: `Claude Code 3f9a1c on fix-login`, or `a script in shop`. Another host than `here` is named. */
export function describeAsker(asker: Asker, here: string = hostname()): string {
  const { client, session, subagent, branch, worktree, host } = asker;
  // Codex's ids start with the time, so it is the end that tells two apart.
  const who = session === null ? "a script" : `${CLIENT_NAMES[client ?? ""] ?? client} ${session.slice(-6)}`;
  const parts = [
    who,
    subagent === null ? "" : `(subagent ${subagent.slice(-4)})`,
    branch === null ? `in ${basename(worktree)}` : `on ${branch}`,
    host === here || host === "" ? "" : `at ${host}`,
  ];
  return oneLine(parts.join(" "));
}

// Who is calling, as the shell, a hook or an MCP call tells it.
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { basename } from "node:path";
import { branchOf, checkoutId, folderId, wasAt } from "../project/identity.ts";
import { findWorktree } from "../project/root.ts";
import type { Ask, Asker } from "../schemas/ask.ts";
import { oneLine } from "../text.ts";
import { parseTimestamp } from "../time.ts";
import { identifyCaller, ownPid } from "./caller.ts";
import { ancestors, isInSandbox } from "./processes.ts";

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
  if (claude && (!codex || isClaudeInnermost(env)))
    return askerFrom("claude-code", { session_id: claude, cwd }, env);
  return askerFrom("codex", { session_id: codex, cwd }, env);
}

/** The asker behind a hook's event. `client` is for a hook that was installed for one client. */
export function askerFromHook(
  event: SessionFacts,
  client?: Client,
  env: NodeJS.ProcessEnv = process.env,
): Asker {
  const isCodex = env.CLAUDE_CODE_SESSION_ID !== event.session_id && codexPid() !== undefined;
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
    pid: (session && clientPid(client, env)) || null,
    worktree,
    worktree_id: checkoutId(worktree),
    branch: branchOf(worktree) ?? null,
  };
}

function clientPid(client: Client, env: NodeJS.ProcessEnv): number | undefined {
  if (isInSandbox()) return undefined;
  return client === "claude-code" ? ownPid(identifyCaller(env)) : codexPid();
}

function codexPid(): number | undefined {
  for (const { pid, name } of ancestors()) if (name === "codex") return pid;
  return undefined;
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

/** Whether `caller` made the ask. One from before askers had ids belongs to whoever works in its worktree. */
export function isAskerOf(caller: Asker, { asker, asked_at }: Ask, queue: { spansHosts?: boolean }): boolean {
  // Hosts made from one image have the same worktrees. One host's name can change, so it counts only here.
  if (queue.spansHosts && asker.host !== "" && asker.host !== caller.host) return false;
  if (asker.worktree_id === null)
    return wasAt(caller.worktree, asker.worktree, parseTimestamp(asked_at) ?? 0);
  return isSameAsker(caller, asker) ? !isInCopy(caller, asker) : askedBeforeGitInit(caller, asker);
}

/** A folder gets another id once it is a repository. */
function askedBeforeGitInit(caller: Asker, { session, worktree, worktree_id }: Asker): boolean {
  if (session !== null || caller.session !== null || worktree !== caller.worktree) return false;
  return worktree_id === folderId(worktree);
}

/** A copy of a worktree has its id, but takes over a script's asks only once the original has gone. */
function isInCopy(caller: Asker, { session, worktree, worktree_id }: Asker): boolean {
  if (session !== null || worktree === caller.worktree) return false;
  return existsSync(worktree) && checkoutId(worktree) === worktree_id;
}

const THIS_HOST: string = hostname();
const CLIENT_NAMES: Readonly<Record<string, string>> = { "claude-code": "Claude Code", codex: "Codex" };

/** For a person: `Claude Code 3f9a1c on fix-login`, or `a script in shop`. Another host than `here` is named. */
export function describeAsker(asker: Asker, here: string = THIS_HOST): string {
  const { client, session, subagent, branch, worktree, host } = asker;
  // Codex's ids start with the time, so it is the end that tells two apart.
  const who = session === null ? "a script" : `${CLIENT_NAMES[client ?? ""] ?? client} ${session.slice(-6)}`;
  const agent = subagent === null ? who : `${who} (subagent ${subagent.slice(-4)})`;
  const place = branch === null ? `in ${basename(worktree)}` : `on ${branch}`;
  return oneLine(`${agent} ${place}${host === here || host === "" ? "" : ` at ${host}`}`);
}

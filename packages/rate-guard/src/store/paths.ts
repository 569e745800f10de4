import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Other tools read and write here too, so the place is fixed. */
export function guardFolder(): string {
  return join(homedir(), ".claude", "rate-limit-guard");
}

export function snapshotPath(): string {
  return join(guardFolder(), "rate-limits.json");
}

export function stopsPath(): string {
  return join(guardFolder(), "stop-events.jsonl");
}

/** Claude Code's own state file, which names the account that is logged in. */
export function loginPath(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
}

export const PRIVATE_FOLDER = 0o700;

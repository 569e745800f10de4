// The fix is merged and verified in a worktree of its own, so the user's files never hold a trial.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runWhileAlive } from "@watchbill/recover-main/interruption";
import { listWorktrees } from "@watchbill/recover-main/repository";
import { refusal } from "@watchbill/recover-main/request";
import { listPaths } from "@watchbill/shared/git/checkout";
import { git, gitList, tryGit } from "@watchbill/shared/git/run";
import type { Ran } from "@watchbill/shared/subprocess";
import { HOUR } from "@watchbill/shared/time";

/** The reason on a trial worktree's lock, by which the next run knows one that a kill has left. */
const LOCK_REASON = "b3-gate land";
const OUTPUT_SHOWN = 1000;

/** A project's hooks may push or deploy, which a trial must not. */
function gitWithoutHooks(cwd: string, args: readonly string[]): Promise<Ran> {
  return tryGit(cwd, ["-c", "core.hooksPath=/dev/null", ...args], { timeout: HOUR });
}

/** The caller holds the landing lock. */
export async function removeTrialWorktrees(projectRoot: string): Promise<void> {
  for (const { folder, attributes } of await listWorktrees(projectRoot)) {
    if (!attributes.includes(`locked ${LOCK_REASON}`)) continue;
    await gitWithoutHooks(projectRoot, ["worktree", "remove", "--force", "--force", folder]);
  }
}

export async function addTrialWorktree(projectRoot: string, commit: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "b3-land-"));
  const add = ["worktree", "add", "--quiet", "--detach", "--lock", "--reason", LOCK_REASON, folder, commit];
  const { failure } = await gitWithoutHooks(projectRoot, add);
  if (failure !== undefined) throw refusal(`cannot check main out in ${folder}: ${failure}`);
  return folder;
}

/** Returns the merged commit, which is `fix` itself after a fast-forward. */
export async function merge(folder: string, fix: string, message: string): Promise<string> {
  const { failure } = await gitWithoutHooks(folder, ["merge", "--ff", "--no-edit", "-m", message, fix]);
  if (failure === undefined) return git(folder, ["rev-parse", "HEAD"]);
  const conflicts = await gitList(folder, ["diff", "-z", "--name-only", "--diff-filter=U"]);
  throw refusal(
    conflicts.length > 0
      ? `the fix conflicts with main in ${listPaths(conflicts)}`
      : `git merge failed: ${failure}`,
  );
}

export async function verify(folder: string, command: string, signal: AbortSignal): Promise<void> {
  const { failure, status, stdout, stderr } = await runWhileAlive(command, {
    cwd: folder,
    signal,
    timeout: HOUR,
  });
  signal.throwIfAborted();
  if (failure === undefined) return;
  const ending = typeof status === "number" ? `exit code ${status}` : failure.slice(-OUTPUT_SHOWN);
  const output = [stdout, stderr].map((text) => text.trim().slice(-OUTPUT_SHOWN)).filter(Boolean);
  throw refusal([`verify failed on the merged result: ${ending}`, ...output].join("\n"));
}

// Whether a worktree's commits are the fix that the proposal described.
import { refusal } from "@watchbill/recover-main/request";
import { type Checkout, listPaths } from "@watchbill/shared/git/checkout";
import { changedPaths, isInHistory, resolveCommitId } from "@watchbill/shared/git/commits";
import { git, gitList } from "@watchbill/shared/git/run";
import { HOUR } from "@watchbill/shared/time";
import { pathspecsOutside } from "../footprint.ts";

export interface Commits {
  /** The proposal's `head_sha`. */
  anchor: string;
  fix: string;
  /** Where main is. */
  tip: string;
}

/** A worktree that is a clone has commits that the project lacks. No ref is written. */
export async function fetchFix({ root, head }: Checkout, projectRoot: string): Promise<void> {
  if ((await resolveCommitId(projectRoot, head)) !== undefined) return;
  const flags = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  await git(projectRoot, ["fetch", ...flags, root, head], { timeout: HOUR });
}

export async function requireNewCommits({ anchor, fix, tip }: Commits, cwd: string): Promise<void> {
  if (fix === anchor) throw refusal("nothing to land: the worktree has no commit since the anchor");
  if ((await resolveCommitId(cwd, anchor)) !== anchor || !(await isInHistory(cwd, anchor, fix))) {
    throw refusal("the worktree's HEAD does not descend from the proposal's head_sha; investigate again");
  }
  if (await isInHistory(cwd, fix, tip)) throw refusal("nothing to land: main already has these commits");
}

export async function requireWithinFootprint(
  { anchor, fix, tip }: Commits,
  merged: string,
  footprint: readonly string[],
  cwd: string,
): Promise<void> {
  const outside = pathspecsOutside(footprint);
  // Each commit counts, since a file that is added and then deleted still enters main's history.
  const input = `${await git(cwd, ["rev-list", fix, "--not", anchor, tip, "--"])}\n`;
  const flags = ["--stdin", "--root", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames"];
  const byCommits = await gitList(
    cwd,
    ["diff-tree", ...flags, "--ignore-submodules=none", "--", ...outside],
    { input },
  );
  // So does the result, since a merge can drop main's changes and show no change of its own.
  const base = await git(cwd, ["merge-base", anchor, tip]);
  const beforeAnchor = new Set(await changedPaths(cwd, base, anchor));
  const byResult = (await changedPaths(cwd, tip, merged, outside)).filter((path) => !beforeAnchor.has(path));
  const strays = [...new Set([...byCommits, ...byResult])];
  if (strays.length === 0) return;
  throw refusal(`the fix touches files outside the footprint, files_referenced: ${listPaths(strays)}`);
}

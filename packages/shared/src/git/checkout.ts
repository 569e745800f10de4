import { existsSync } from "node:fs";
import { join } from "node:path";
import { canonicalPath } from "../files/index.ts";
import { git, gitList } from "./run.ts";

export interface Checkout {
  /** The top of the worktree. */
  root: string;
  /** This worktree's own part of the repository: its HEAD, index and operations under way. */
  gitDir: string;
  head: string;
}

/** The checkout around `folder`. Throws `git_failed` if there is none, or it has no commit. */
export async function findCheckout(folder: string): Promise<Checkout> {
  const answer = await git(folder, [
    "rev-parse",
    "--show-toplevel",
    "--absolute-git-dir",
    "--verify",
    "HEAD",
  ]);
  const [root = "", gitDir = "", head = ""] = answer.split("\n");
  return { root: canonicalPath(root), gitDir, head };
}

const OPERATIONS = [
  ["MERGE_HEAD", "merge"],
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["sequencer", "cherry-pick or revert"],
] as const;

/** What is under way in a checkout, in words, or undefined if nothing is. Untracked files do not count. */
export async function uncommittedWork({ root, gitDir }: Checkout): Promise<string | undefined> {
  const operation = OPERATIONS.find(([marker]) => existsSync(join(gitDir, marker)));
  if (operation !== undefined) return `an unfinished ${operation[1]}`;
  const flags = [
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=no",
    "--ignore-submodules=untracked",
  ];
  const paths = (await gitList(root, ["status", ...flags])).map((entry) => entry.slice(3));
  return paths.length === 0 ? undefined : `uncommitted changes to tracked files: ${listPaths(paths)}`;
}

/** The tracked files that git has been told not to look at, less those that a sparse checkout leaves out. */
export async function unwatchedFiles(root: string): Promise<string[]> {
  return (await gitList(root, ["ls-files", "-z", "-v"]))
    .filter((entry) => /^[a-z]/.test(entry) || (entry[0] === "S" && existsSync(join(root, entry.slice(2)))))
    .map((entry) => entry.slice(2));
}

/** The first few paths, for a message. */
export function listPaths(paths: readonly string[]): string {
  const shown = paths.slice(0, 5).join(", ");
  return paths.length > 5 ? `${shown} and ${paths.length - 5} more` : shown;
}

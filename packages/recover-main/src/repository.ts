import { canonicalPath } from "@watchbill/shared/files";
import { git } from "@watchbill/shared/git/run";

export interface Repository {
  projectRoot: string;
  /** The part of the repository that all its worktrees share. */
  commonDir: string;
  /** The orchestrator config, if it is not the project's own. */
  config?: string;
}

export async function commonDirOf(folder: string): Promise<string> {
  return canonicalPath(await git(folder, ["rev-parse", "--path-format=absolute", "--git-common-dir"]));
}

export interface Worktree {
  folder: string;
  /** Git's lines about it, such as `branch refs/heads/main`. */
  attributes: string[];
}

export async function listWorktrees(cwd: string): Promise<Worktree[]> {
  return (await git(cwd, ["worktree", "list", "--porcelain"])).split("\n\n").map((entry) => {
    const [first = "", ...attributes] = entry.split("\n");
    return { folder: first.replace(/^worktree /, ""), attributes };
  });
}

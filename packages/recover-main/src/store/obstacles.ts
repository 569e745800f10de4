// What on disk stands in the way of a move.
import { existsSync, lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { listFolder, readText } from "@watchbill/shared/files";

/**
 * The untracked files that writing `path` would destroy: one at that path, one where it needs a
 * folder, or those in a folder that it replaces. Git itself would overwrite the ignored ones.
 */
export function untrackedInTheWay(root: string, path: string, tracked: ReadonlySet<string>): string[] {
  let reached = "";
  for (const part of path.split("/")) {
    reached = join(reached, part);
    const stats = inspect(root, reached);
    if (stats === undefined) return [];
    if (!stats.isDirectory()) break;
  }
  return filesAt(root, reached).filter((file) => !tracked.has(file));
}

function filesAt(root: string, path: string): string[] {
  if (!inspect(root, path)?.isDirectory()) return [path];
  return listFolder(join(root, path)).flatMap((name) => filesAt(root, join(path, name)));
}

function inspect(root: string, path: string): Stats | undefined {
  return lstatSync(join(root, path), { throwIfNoEntry: false });
}

export function isOnDisk(...parts: string[]): boolean {
  return existsSync(join(...parts));
}

/** A rebase detaches HEAD, so git lists no worktree on the branch, yet `--abort` would move it back. */
export function isBeingRebased(commonDir: string, ref: string): boolean {
  const linked = listFolder(join(commonDir, "worktrees")).map((name) => join(commonDir, "worktrees", name));
  return [commonDir, ...linked]
    .flatMap((gitDir) => ["rebase-merge", "rebase-apply"].map((kind) => join(gitDir, kind, "head-name")))
    .some((path) => existsSync(path) && readText(path)?.trim() === ref);
}

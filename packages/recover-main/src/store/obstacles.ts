// What on disk stands in the way of a move.
import { existsSync, lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { listFolder, readText } from "@watchbill/shared/files";

/**
 * The untracked files that writing `path` would destroy: one at that path, one where it needs a
 * folder, or those in a folder that it replaces. Git itself would overwrite the ignored ones.
 */
export function untrackedInTheWay(
  root: string,
  { path, isSubmodule }: { path: string; isSubmodule: boolean },
  tracked: ReadonlySet<string>,
): string[] {
  let reached = "";
  for (const part of path.split("/")) {
    // A name that is not UTF-8 can be seen in a listing, but not looked into.
    const isOpaque = part.includes("\ufffd") && listFolder(join(root, reached)).includes(part);
    reached = join(reached, part);
    if (isOpaque) return tracked.has(path) ? [] : [reached];
    const stats = inspect(root, reached);
    if (stats === undefined) return [];
    if (!stats.isDirectory()) return tracked.has(reached) ? [] : [reached];
  }
  // A submodule keeps the folder that it finds.
  return isSubmodule ? [] : filesAt(root, path).filter((file) => !tracked.has(file));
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

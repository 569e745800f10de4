// Finds the project by reading git's own pointer files, since starting git would double a call's time.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { canonicalPath, isDirectory, readText } from "../files/index.ts";

/** The flag wins over `$PROJECT_ROOT`. With neither, it is `cwd`'s main checkout, or `cwd` outside git. */
export function findProjectRoot(given?: string, cwd: string = process.cwd()): string {
  const named = given ?? (process.env.PROJECT_ROOT || undefined);
  if (named === undefined) return projectAround(cwd);
  const root = canonicalPath(named);
  if (named === "" || !isDirectory(root)) {
    const source = given === undefined ? "PROJECT_ROOT" : "--project-root";
    throw new UsageError(`${source} is not a folder: ${JSON.stringify(named)}`);
  }
  return root;
}

/** The top of the git worktree around `cwd`, linked or not. Outside git, `cwd` itself. */
export function findWorktree(cwd: string = process.cwd()): string {
  const start = canonicalPath(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}

/** A worktree's own part of the repository, or undefined if the folder is not the top of one. */
export function gitFolderOf(worktree: string): string | undefined {
  const dotGit = join(worktree, ".git");
  if (isDirectory(dotGit)) return dotGit;
  const pointer = readText(dotGit)?.match(/^gitdir: (.+)/)?.[1];
  return pointer && resolve(worktree, pointer.trim());
}

/** When a linked worktree was added. Git writes this file then, and not when it moves or repairs one. */
export function worktreeAddedAt(worktree: string): number | undefined {
  const gitDir = gitFolderOf(worktree);
  return gitDir ? statSync(join(gitDir, "commondir"), { throwIfNoEntry: false })?.mtimeMs : undefined;
}

/** The project that a command in `folder` finds when none is named. */
export function projectAround(folder: string): string {
  const worktree = findWorktree(folder);
  const gitDir = gitFolderOf(worktree);
  if (gitDir === undefined) return worktree;
  // A submodule has a pointer too, but only a linked worktree shares a common folder.
  const common = readText(join(gitDir, "commondir"))?.trim();
  if (common === undefined) return worktree;
  const commonDir = canonicalPath(resolve(gitDir, common));
  if (basename(commonDir) === ".git") return dirname(commonDir);
  // A submodule's config names its checkout. A bare repository has none, and stands for itself.
  const checkout = readText(join(commonDir, "config"))?.match(/^\s*worktree = (.+)$/m)?.[1];
  return canonicalPath(resolve(commonDir, checkout ?? "."));
}

/** The other projects on this machine, as an orchestrator's dashboard is told of them. */
export function listedProjectRoots(): string[] {
  return (process.env.DASHBOARD_KNOWN_PROJECT_ROOTS ?? "")
    .split(",")
    .map((root) => root.trim())
    .filter((root) => root !== "");
}

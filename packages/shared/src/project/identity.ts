// What a checkout is, as opposed to where it is. Nothing here starts git.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { codeOf, unlessMissing } from "../errors.ts";
import { createFile, isDirectory, readText } from "../files/index.ts";
import { SECOND } from "../time.ts";
import { gitFolderOf, worktreeAddedAt } from "./root.ts";

const ID_FILE = "watchbill-id";

/**
 * The id of a project's root or of a worktree: 16 hex digits. It creates nothing.
 *
 * Until it is saved, it comes from when and where on the disk the checkout was made, which a move keeps and a
 * newcomer at the same path does not share. So callers that cannot write to `.git` agree with those that can.
 */
export function checkoutId(folder: string): string {
  // A brief asks this of every project, and most are plain clones with a saved id.
  const gitDir = existsSync(`${folder}/.git/${ID_FILE}`) ? `${folder}/.git` : ownGitFolder(folder);
  const saved = gitDir && readText(`${gitDir}/${ID_FILE}`)?.match(/^\s*([0-9a-f]{16})\s*$/)?.[1];
  return saved || idFrom(creationMark(folder, gitDir));
}

/** The id that a folder has for as long as it is not a repository. */
export function folderId(folder: string): string {
  return idFrom(creationMark(folder, undefined));
}

function idFrom(mark: string): string {
  return fnv1a(mark, { size: 64 }).toString(16).padStart(16, "0");
}

/** Saves the id in the repository, so that a copy keeps it. Call it before storing anything under the id. */
export function saveCheckoutId(folder: string): void {
  const gitDir = ownGitFolder(folder);
  if (gitDir === undefined || existsSync(join(gitDir, ID_FILE))) return;
  try {
    createFile(join(gitDir, ID_FILE), `${checkoutId(folder)}\n`, { mode: 0o644 });
  } catch (error) {
    // A sandbox keeps `.git` read-only. The next caller outside it saves the same id.
    if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw error;
  }
}

export function ownGitFolder(folder: string): string | undefined {
  if (!isDirectory(folder)) return undefined;
  const isBare = existsSync(join(folder, "HEAD")) && isDirectory(join(folder, "objects"));
  const gitDir = gitFolderOf(folder) ?? (isBare ? folder : undefined);
  return gitDir && isDirectory(gitDir) ? gitDir : undefined;
}

function creationMark(folder: string, gitDir: string | undefined): string {
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const stats = statSync(gitDir ?? folder, options);
  if (stats?.birthtimeNs) return `${stats.ino}:${stats.birthtimeNs}`;
  // Some file systems keep no time of birth. Git writes each of these files only once.
  const file =
    gitDir &&
    (statSync(join(gitDir, "commondir"), options) ?? statSync(join(gitDir, "description"), options));
  return file ? `${file.ino}:${file.mtimeNs}` : folder;
}

/** Whether a worktree is the one that was at `path` at some time, for what was stored with no id. */
export function wasAt(worktree: string, path: string, time: number): boolean {
  const writtenAt = worktreeAddedAt(worktree);
  if (writtenAt === undefined) return worktree === path;
  // A restore from a copy renews the files' times. The reflog keeps its own, though only to the second.
  const addedAt = Math.min(writtenAt, (checkoutStartedAt(worktree) ?? writtenAt) + SECOND);
  // Fleets reuse folders. Git names its own part of a worktree after the folder, and a move keeps that name.
  const hasMoved = !existsSync(path) && basename(gitFolderOf(worktree) ?? "") === basename(path);
  return Math.floor(addedAt) <= time && (worktree === path || hasMoved);
}

/** When a checkout was cloned, added or first committed to, if its reflog still says. A copy keeps this time. */
export function checkoutStartedAt(root: string): number | undefined {
  const gitDir = ownGitFolder(root);
  // Not `readText`: a reflog may be long, and in any encoding.
  const reflog = gitDir && unlessMissing(() => readFileSync(join(gitDir, "logs/HEAD"), "latin1"));
  const seconds = reflog?.match(/^0+ .*?> (\d+) /)?.[1];
  return seconds ? Number(seconds) * SECOND : undefined;
}

/** The branch that a worktree is on. Undefined outside git or on a detached head. */
export function branchOf(worktree: string): string | undefined {
  const gitDir = ownGitFolder(worktree);
  // A repository that keeps its refs in a reftable has only a placeholder here.
  return gitDir && readText(join(gitDir, "HEAD"))?.match(/^ref: refs\/heads\/(?!\.invalid$)(.+)$/m)?.[1];
}

// Every verb must find the same project, or each would count against a cap of its own.
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "@watchbill/shared/errors";
import { canonicalPath, readText } from "@watchbill/shared/files";
import { findProjectRoot, findWorktree, gitFolderOf, projectAround } from "@watchbill/shared/project/root";
import type { ProjectOptions } from "../options.ts";

/** The project that is named, else the current folder's, else the worktree's. Throws where that is in doubt. */
export function findProject({ projectRoot, worktree }: ProjectOptions): string {
  if (projectRoot !== undefined || process.env.PROJECT_ROOT) return findProjectRoot(projectRoot);
  const ofTask = worktree === undefined ? undefined : repositoryAround(worktree);
  const root = repositoryAround(".") ?? ofTask;
  if (root === undefined) throw doubt("neither this folder nor a --worktree is in a git repository");
  const source = clonedFrom(root);
  if (source !== undefined) throw doubt(`${root} is a clone of ${source}`);
  if (ofTask === undefined || root === repositoryAround(clonedFrom(ofTask) ?? ofTask)) return root;
  throw doubt(`this folder is in ${root}, but the worktree is in ${ofTask}`);
}

/** The checkout on this machine that is `root`'s origin, if there is one. A bare origin is only a hub. */
export function clonedFrom(root: string): string | undefined {
  const gitFolder = gitFolderOf(root);
  const config = gitFolder && readText(join(gitFolder, "config"));
  const url = config?.match(/^\[remote "origin"\][^[]*?^\s*url = "?(.+?)"?$/m)?.[1];
  if (url === undefined) return undefined;
  const path = resolve(root, url.startsWith("file:///") ? fileURLToPath(url) : url);
  const checkout = canonicalPath(basename(path) === ".git" ? dirname(path) : path);
  return gitFolderOf(checkout) && checkout;
}

function repositoryAround(folder: string): string | undefined {
  return gitFolderOf(findWorktree(folder)) && projectAround(folder);
}

function doubt(why: string): UsageError {
  return new UsageError(`the project is in doubt: ${why}`, "Name it with --project-root or $PROJECT_ROOT.");
}

// The state lies in the checkout, where agents run `git clean` and `git add -A`. An orchestrator keeps
// them away from it. Any other project keeps a spare in its git folder, so that the cap still holds.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureFolder, readText, replaceFile } from "@watchbill/shared/files";
import { findConfigFile } from "@watchbill/shared/project/config";
import { gitFolderOf } from "@watchbill/shared/project/root";
import { tasksDbPath } from "@watchbill/shared/tasks-db";

const IGNORE_RULE = "/data/escalations/b3-state.*";

/** Undefined for a project that needs no spare. */
export function sparePath(projectRoot: string): string | undefined {
  if (findConfigFile(projectRoot) !== undefined || existsSync(tasksDbPath(projectRoot))) return undefined;
  const gitFolder = gitFolderOf(projectRoot);
  return gitFolder && join(gitFolder, "b3-state.json");
}

/** Also has git ignore the state itself: once it was committed, a reset would roll the cap back. */
export function saveSpare(path: string, text: string): void {
  replaceFile(path, text, { mode: 0o666, underLock: true });
  const exclude = join(dirname(path), "info", "exclude");
  const rules = readText(exclude) ?? "";
  if (rules.includes(IGNORE_RULE)) return;
  ensureFolder(dirname(exclude));
  replaceFile(exclude, `${rules}\n${IGNORE_RULE}\n`, { mode: 0o666, underLock: true });
}

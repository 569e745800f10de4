// The state lies in the checkout, where agents run `git clean` and `git add -A`. An orchestrator keeps
// them away from it. Any other project keeps a spare in its git folder, so that the cap still holds.

import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, readText, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { hasOrchestratorFiles } from "@watchbill/shared/project/orchestrator";
import { gitFolderOf } from "@watchbill/shared/project/root";

const IGNORE_RULE = "/data/escalations/b3-state.*";

/** Undefined for a project that needs no spare. */
export function sparePath(projectRoot: string): string | undefined {
  if (hasOrchestratorFiles(projectRoot)) return undefined;
  const gitFolder = gitFolderOf(projectRoot);
  return gitFolder && join(gitFolder, "b3-state.json");
}

export function keepSpare(projectRoot: string, statePath: string): void {
  try {
    const spare = sparePath(projectRoot);
    const text = readText(statePath);
    if (spare === undefined || text === undefined) return;
    if (readText(spare) !== text) replaceFile(spare, text, { mode: 0o666, underLock: true });
    else syncEarlierWrites(dirname(spare));
    ignoreState(join(dirname(spare), "info", "exclude"));
  } catch (error) {
    warn(`git clean could reset the cap, as no spare of ${statePath} can be kept: ${messageOf(error)}`);
  }
}

/** Once the state was committed, a reset would roll the cap back. */
function ignoreState(excludeFile: string): void {
  if (readText(excludeFile)?.includes(IGNORE_RULE)) return;
  ensureFolder(dirname(excludeFile));
  appendFileSync(excludeFile, `\n${IGNORE_RULE}\n`);
}

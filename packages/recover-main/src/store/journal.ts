import { join } from "node:path";
import { readJson, removeFile, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type RecoveryJournal, recoveryJournalSchema } from "@watchbill/shared/schemas/recovery-journal";
import { validate } from "@watchbill/shared/validate";

/** Inside the repository, where every worktree finds it and neither a sync nor `git clean` removes it. */
export function journalPath(commonDir: string): string {
  return join(commonDir, "recover-main.json");
}

/** One recovery at a time, or one would clear the bypass that another is using. */
export function exclusively<T>(commonDir: string, work: () => Promise<T>): Promise<T> {
  return withLock(join(commonDir, "recover-main.flock"), () => {
    syncEarlierWrites(commonDir);
    return work();
  });
}

export function readJournal(commonDir: string): RecoveryJournal | undefined {
  const path = journalPath(commonDir);
  const stored = readJson(path);
  return stored === undefined ? undefined : validate(recoveryJournalSchema, stored, path);
}

export function writeJournal(commonDir: string, journal: RecoveryJournal): void {
  replaceFile(journalPath(commonDir), indentedJson(journal), { underLock: true });
}

export function removeJournal(commonDir: string): void {
  removeFile(journalPath(commonDir));
}

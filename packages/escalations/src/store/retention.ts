// The only code that deletes records.
import { existsSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { listFolder, sweepTemporaryFiles, syncEarlierWrites, syncFolder } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { archiveFolders } from "./archive.ts";
import { COUNTER_LOCK_SUFFIX, retireIds } from "./counter.ts";
import { archivePath, isUsableId, lockPath, type QueueFolder, rootPath } from "./layout.ts";

export interface ArchivedRecord {
  id: string;
  folder: string;
}

/** Each held lock is an open descriptor. */
const LOCKS_AT_ONCE = 200;

export async function forEachLockedBatch(
  queue: QueueFolder,
  ids: readonly string[],
  work: (ids: string[]) => void,
): Promise<void> {
  const sorted = ids.toSorted();
  for (let start = 0; start < sorted.length; start += LOCKS_AT_ONCE) {
    const batch = sorted.slice(start, start + LOCKS_AT_ONCE);
    await withLock(
      batch.map((id) => lockPath(queue, id)),
      () => work(batch),
    );
  }
}

export function recordsIn(folder: string): ArchivedRecord[] {
  return idsOfFiles(folder, ".json").map((id) => ({ id, folder }));
}

/** Deletes the records, then those of the expired date folders that are left empty. */
export async function deleteArchived(
  queue: QueueFolder,
  records: readonly ArchivedRecord[],
  expiredFolders: readonly string[],
): Promise<void> {
  await retireIds(
    queue,
    records.map(({ id }) => id),
  );
  for (const { id, folder } of records) rmSync(`${folder}/${id}.json`, { force: true });
  for (const folder of expiredFolders) {
    const isEmpty = listFolder(folder).length === 0;
    if (isEmpty) rmdirSync(folder);
    syncFolder(isEmpty ? dirname(folder) : folder);
  }
}

/** The ids whose lock is in the root although their record is not. */
export function idsOfSpentLocks(queue: QueueFolder): string[] {
  return idsOfFiles(queue.dir, ".json.lock").filter(
    (id) => !lockPath(queue, id).endsWith(COUNTER_LOCK_SUFFIX) && !existsSync(rootPath(queue, id)),
  );
}

/** Only a lock's holder may unlink it. Whoever was waiting then sees that, and opens a new one. */
export function deleteLocks(queue: QueueFolder, ids: readonly string[]): Promise<void> {
  return forEachLockedBatch(queue, ids, (batch) => {
    for (const id of batch) rmSync(lockPath(queue, id), { force: true });
  });
}

/** Returns how many files killed writers had left. */
export function sweepQueue(queue: QueueFolder, now: number): number {
  return [queue.dir, ...archiveFolders(queue)].flatMap((folder) => sweepTemporaryFiles(folder, now)).length;
}

/** Makes durable whatever an interrupted run had moved or deleted. The archive goes first, as in a move. */
export function syncQueue(queue: QueueFolder): void {
  for (const folder of [...archiveFolders(queue), archivePath(queue), queue.dir]) syncEarlierWrites(folder);
}

function idsOfFiles(folder: string, suffix: string): string[] {
  return listFolder(folder)
    .filter((name) => name.startsWith("esc-") && name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter(isUsableId);
}

import { basename } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { isDirectory } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import { archiveFolders } from "../store/archive.ts";
import { type QueueFolder, queueLockPath } from "../store/layout.ts";
import { findEscalations } from "../store/read.ts";
import { sweepAsks, uncollectedIds } from "../store/receipts.ts";
import {
  type ArchivedRecord,
  deleteArchived,
  deleteLocks,
  forEachLockedBatch,
  idsOfSpentLocks,
  recordsIn,
  sweepQueue,
  syncQueue,
} from "../store/retention.ts";
import { archiveAll, type Entry, loadEntries, restingPlace } from "../store/rewrite.ts";

const RETENTION = 30 * DAY;

export interface Pruned {
  /** Closed records that were still in the root. */
  archived: string[];
  deleted: string[];
  /** Old enough to go, but a member of a pending cluster or an answer that nobody has collected. */
  kept: string[];
  locks_removed: number;
  /** Null on a dry run. */
  temporary_files_removed: number | null;
}

/** Does the retention work, or with `apply` false only says what that would be. */
export async function pruneQueue(queue: QueueFolder, apply: boolean, now: number): Promise<Pruned> {
  if (!apply || !isDirectory(queue.dir)) {
    const { closed, doomed, kept } = plan(queue, now);
    const locks_removed = idsOfSpentLocks(queue).length;
    return {
      archived: idsOf(closed),
      deleted: idsOf(doomed),
      kept,
      locks_removed,
      temporary_files_removed: null,
    };
  }
  // With the queue's lock held, no promotion can name a record that is about to go.
  const pruned = await withLock(queueLockPath(queue), async () => {
    syncQueue(queue);
    const { closed, doomed, kept } = plan(queue, now);
    const spent = idsOfSpentLocks(queue);
    await forEachLockedBatch(queue, idsOf(closed), (ids) => archiveAll(queue, loadEntries(queue, ids), now));
    const temporary_files_removed = sweepQueue(queue, now);
    await deleteArchived(queue, doomed, expiredFolders(queue, now));
    await deleteLocks(queue, idsOfSpentLocks(queue));
    return {
      archived: idsOf(closed),
      deleted: idsOf(doomed),
      kept,
      locks_removed: spent.length,
      temporary_files_removed,
    };
  });
  await sweepAsks(queue);
  return pruned;
}

/** Finishes the closes that were stopped before their move to the archive. It deletes nothing. */
export async function archiveClosed(queue: QueueFolder, now: number): Promise<void> {
  syncQueue(queue);
  const closed = idsOf(readRoot(queue).entries.filter(({ record }) => isClosed(record)));
  await forEachLockedBatch(queue, closed, (ids) => archiveAll(queue, loadEntries(queue, ids), now));
}

function plan(
  queue: QueueFolder,
  now: number,
): { closed: Entry[]; doomed: ArchivedRecord[]; kept: string[] } {
  const { entries, complete } = readRoot(queue);
  const closed = entries.filter(({ record }) => isClosed(record));
  const arriving = closed.map(({ id, record }) => ({ id, folder: restingPlace(queue, record, now) }));
  const expired = [
    ...expiredFolders(queue, now).flatMap(recordsIn),
    ...arriving.filter(({ folder }) => isExpired(folder, now)),
  ];
  const needed = membersOf(
    queue,
    entries.filter(({ record }) => !isClosed(record)),
  );
  for (const id of uncollectedIds(queue)) needed.add(id);
  // A file that cannot be read may be a pending cluster, and any record may be its member.
  const isNeeded = ({ id }: ArchivedRecord): boolean => !complete || needed.has(id);
  return {
    closed,
    doomed: expired.filter((record) => !isNeeded(record)),
    kept: idsOf(expired.filter(isNeeded)),
  };
}

function readRoot(queue: QueueFolder): { entries: Entry[]; complete: boolean } {
  let complete = true;
  const entries = recordsIn(queue.dir).flatMap(({ id }) => {
    try {
      return loadEntries(queue, [id]);
    } catch (error) {
      warn(`no record is deleted while one is unreadable: ${messageOf(error)}`);
      complete = false;
      return [];
    }
  });
  return { entries, complete };
}

/** Members at any depth. */
function membersOf(queue: QueueFolder, clusters: readonly Entry[]): Set<string> {
  const found = new Set<string>();
  let records = clusters.map(({ record }) => record);
  while (records.length > 0) {
    const ids = records.flatMap(({ members }) => members).filter((id) => !found.has(id) && found.add(id));
    records = [...findEscalations(queue, ids).records.values()];
  }
  return found;
}

function expiredFolders(queue: QueueFolder, now: number): string[] {
  return archiveFolders(queue).filter((folder) => isExpired(folder, now));
}

function isExpired(folder: string, now: number): boolean {
  return now - (parseTimestamp(basename(folder)) ?? now) > RETENTION;
}

function idsOf(records: readonly { id: string }[]): string[] {
  return records.map(({ id }) => id);
}

// The only code that deletes records.
import { existsSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  listFolder,
  removeFile,
  sweepTemporaryFiles,
  syncEarlierWrites,
  syncFolder,
} from "@watchbill/shared/files";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { isUsableId } from "../../interface/ids.ts";
import type { Pruned } from "../../interface/queue.ts";
import type { Found } from "../../interface/results.ts";
import { scanFiles } from "../scan.ts";
import { answerPath, answersFolder } from "./answers.ts";
import { archiveFolders } from "./archive.ts";
import { foldersOfAsks, openAskIds, removeAsks, removeKeys } from "./asks.ts";
import { COUNTER_LOCK_SUFFIX, retireIds } from "./counter.ts";
import { historyCachePaths, keepHeadlines } from "./history.ts";
import { noteSeen } from "./last-seen.ts";
import { archivePath, lockPath, type QueueFolder, rootPath } from "./layout.ts";
import type { FileQueue } from "./queue.ts";
import { lookUp, readRecord, recordNames } from "./read.ts";
import { archiveFolderOf } from "./writer.ts";

interface Placed {
  id: string;
  folder: string;
}

/** Each held lock is an open descriptor. */
const LOCKS_AT_ONCE = 200;

export async function pruneQueue(queue: FileQueue, cutoff: number, apply: boolean): Promise<Pruned> {
  const isExpired = (folder: string): boolean => (parseTimestamp(basename(folder)) ?? cutoff) < cutoff;
  if (!apply || !(await queue.exists())) return plan(queue, isExpired).pruned;
  // With the queue's lock held, no promotion can name a record that is about to go.
  const pruned = await queue.write({ queue: true }, async () => {
    const { pruned, expired } = plan(queue, isExpired);
    await archiveClosed(queue);
    const folders = [queue.dir, ...foldersOfAsks(queue), answersFolder(queue), ...archiveFolders(queue)];
    const swept = folders.flatMap((folder) => sweepTemporaryFiles(folder, Date.now()));
    noteSeen(queue, []);
    await retireIds(queue, pruned.deleted);
    (queue.kind === "prompts" ? forgetPrompts : keepHeadlines)(queue, expired);
    for (const folder of archiveFolders(queue).filter(isExpired)) {
      deleteArchived(folder, idsOf(expired.filter((record) => record.folder === folder)));
    }
    await inBatches(idsOfSpentLocks(queue), (records) => queue.write({ records }, async () => {}));
    return { ...pruned, temporary_files_removed: swept.length };
  });
  if (openAskIds(queue).length > 0) await removeStrayAsks(queue);
  return pruned;
}

/** Their records go last, so that a run which is cut short leaves no command that the next would miss. */
function forgetPrompts(queue: QueueFolder, prompts: readonly Placed[]): void {
  keepHeadlines(
    queue,
    prompts.filter(({ id }) => existsSync(answerPath(queue, id))),
  );
  for (const { id } of prompts) removeFile(answerPath(queue, id));
  for (const path of Object.values(historyCachePaths(queue))) removeFile(path);
  removeKeys(queue, idsOf(prompts));
  removeAsks(queue, idsOf(prompts));
}

export async function archiveClosed(queue: FileQueue): Promise<void> {
  // An interrupted run may have moved or deleted without a sync. The archive goes first, as in a move.
  for (const folder of [...archiveFolders(queue), archivePath(queue), queue.dir]) syncEarlierWrites(folder);
  const closed = idsOf(readRoot(queue).records.filter(({ record }) => isClosed(record)));
  await inBatches(closed, (records) => queue.write({ records }, (writer) => writer.load(records)));
}

function plan(
  queue: QueueFolder,
  isExpired: (folder: string) => boolean,
): { pruned: Pruned; expired: Placed[] } {
  const { records, unreadable } = readRoot(queue);
  for (const { reason } of unreadable)
    queue.fleet.warn(`no record is deleted while one is unreadable: ${reason}`);
  const closed = records.filter(({ record }) => isClosed(record));
  const old = [
    ...archiveFolders(queue)
      .filter(isExpired)
      .flatMap((folder) => idsOfFiles(folder, ".json").map((id) => ({ id, folder }))),
    ...closed
      .map(({ id, record }) => ({ id, folder: archiveFolderOf(queue, record) }))
      .filter(({ folder }) => isExpired(folder)),
  ];
  const open = records.map(({ record }) => record).filter((record) => !isClosed(record));
  const needed = new Set([...membersOf(queue, open), ...openAskIds(queue)]);
  // A file that cannot be read may be a pending cluster, and any record may be its member.
  const isNeeded = ({ id }: Placed): boolean => unreadable.length > 0 || needed.has(id);
  const expired = old.filter((record) => !isNeeded(record));
  const pruned = {
    archived: idsOf(closed),
    deleted: idsOf(expired),
    kept: idsOf(old.filter(isNeeded)),
    locks_removed: idsOfSpentLocks(queue).length,
    temporary_files_removed: null,
  };
  return { pruned, expired };
}

function readRoot({ dir }: QueueFolder): Found<{ id: string; record: Escalation }> {
  return scanFiles(dir, recordNames(dir), (path, id) => {
    const record = isUsableId(id) ? readRecord(path) : undefined;
    return record && { id, record };
  });
}

/** Members at any depth. */
function membersOf(queue: QueueFolder, clusters: readonly Escalation[]): Set<string> {
  const found = new Set<string>();
  for (let records = clusters; records.length > 0; ) {
    const ids = records.flatMap(({ members }) => members).filter((id) => !found.has(id) && found.add(id));
    records = [...lookUp(queue, ids, readRecord).records.values()];
  }
  return found;
}

/** Deletes records from one date folder, and the folder if that leaves it empty. */
function deleteArchived(folder: string, ids: readonly string[]): void {
  for (const id of ids) rmSync(`${folder}/${id}.json`, { force: true });
  const isEmpty = listFolder(folder).length === 0;
  if (isEmpty) rmdirSync(folder);
  syncFolder(isEmpty ? dirname(folder) : folder);
}

function removeStrayAsks(queue: FileQueue): Promise<void> {
  return queue.write({ asks: true }, (writer) => {
    const ids = openAskIds(queue);
    const { records, unreadable } = lookUp(queue, ids, readRecord);
    return writer.removeAsks(ids.filter((id) => !records.has(id) && !unreadable.has(id)));
  });
}

/** The ids whose lock is in the root although their record is not. */
function idsOfSpentLocks(queue: QueueFolder): string[] {
  return idsOfFiles(queue.dir, ".json.lock").filter(
    (id) => !lockPath(queue, id).endsWith(COUNTER_LOCK_SUFFIX) && !existsSync(rootPath(queue, id)),
  );
}

async function inBatches(ids: readonly string[], work: (ids: string[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < ids.length; start += LOCKS_AT_ONCE) {
    await work(ids.slice(start, start + LOCKS_AT_ONCE));
  }
}

function idsOfFiles(folder: string, suffix: string): string[] {
  return listFolder(folder)
    .filter((name) => name.startsWith("esc-") && name.endsWith(suffix))
    .map((name) => name.slice(0, -suffix.length))
    .filter(isUsableId);
}

function idsOf(records: readonly { id: string }[]): string[] {
  return records.map(({ id }) => id);
}

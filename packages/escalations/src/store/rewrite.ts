// Changing stored records. Every function here but `loadEntries` needs the caller to hold their locks.
import { renameSync } from "node:fs";
import { dirname } from "node:path";
import {
  ensureFolder,
  readJsonForRewrite,
  replaceFile,
  syncEarlierWrites,
  syncFolder,
} from "@watchbill/shared/files";
import { indentedJson, type JsonObject } from "@watchbill/shared/json";
import { type Escalation, escalationSchema } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import { archiveFolders, probeArchive } from "./archive.ts";
import { archiveFolderFor, type QueueFolder, rootPath } from "./layout.ts";
import { findInArchive } from "./read.ts";

export type Changes = Partial<Escalation>;

/** A record with what it takes to write it back. */
export interface Entry {
  /** From the file's name, which is what locks and paths go by. */
  id: string;
  path: string;
  record: Escalation;
  /** As the file has it, so that a rewrite alters no field that it does not mean to. */
  stored: JsonObject;
}

function loadEntry(id: string, path: string): Entry | undefined {
  const stored = readJsonForRewrite(path);
  if (stored === undefined) return undefined;
  return { id, path, record: validate(escalationSchema, stored, path), stored: stored as JsonObject };
}

/** The records that exist, from the root or else the archive. An unreadable one throws. */
export function loadEntries(queue: QueueFolder, ids: readonly string[]): Entry[] {
  const inRoot = ids.map((id) => loadEntry(id, rootPath(queue, id)));
  if (inRoot.every((entry) => entry !== undefined)) return inRoot;
  const folders = archiveFolders(queue);
  const probed = ids.map((id, index) => inRoot[index]?.path ?? probeArchive(folders, id));
  const deeper = findInArchive(
    queue,
    ids.filter((_id, index) => probed[index] === undefined),
  );
  return ids.flatMap((id, index) => {
    const path = probed[index] ?? deeper.get(id);
    return inRoot[index] ?? (path === undefined ? undefined : loadEntry(id, path)) ?? [];
  });
}

/** Rewrites records where they are, and syncs each folder once. Returns them as they now stand. */
export function saveAll(updates: readonly (readonly [Entry, Changes])[]): Entry[] {
  const saved = updates.map(([entry, changes]) => {
    const stored = { ...entry.record, ...entry.stored, ...changes };
    replaceFile(entry.path, indentedJson(stored), { underLock: true, batch: true });
    return { ...entry, stored, record: { ...entry.record, ...changes } };
  });
  for (const folder of new Set(saved.map(({ path }) => dirname(path)))) syncFolder(folder);
  return saved;
}

/** With no changes nothing is written, but the record is made as durable as if it had been. */
export function save(entry: Entry, changes: Changes | undefined): Escalation {
  if (changes === undefined) syncEarlierWrites(dirname(entry.path));
  else saveAll([[entry, changes]]);
  return { ...entry.record, ...changes };
}

/** The date folder where a closed record belongs. */
export function restingPlace(queue: QueueFolder, record: Escalation, now: number): string {
  return archiveFolderFor(queue, parseTimestamp(record.resolved_at) ?? now);
}

/** Moves those of the closed records that are still in the root to the archive. */
export function archiveAll(queue: QueueFolder, closed: readonly Entry[], now: number): void {
  const moves = closed
    .filter(({ path }) => dirname(path) === queue.dir)
    .map(({ id, path, record }) => ({ id, path, folder: restingPlace(queue, record, now) }));
  if (closed.length === 0) return;
  const folders = new Set(moves.map(({ folder }) => folder));
  for (const folder of folders) ensureFolder(folder);
  for (const { id, path, folder } of moves) renameSync(path, `${folder}/${id}.json`);
  // An earlier run may have moved the others, and been stopped before it synced.
  for (const { path } of closed) if (dirname(path) !== queue.dir) folders.add(dirname(path));
  // The archive is synced first, so a power cut cannot leave a record in neither place.
  for (const folder of [...folders, queue.dir]) syncFolder(folder);
}

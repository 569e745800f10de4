// Readers take no lock. A record only ever moves from the root to the archive, so looking in that order
// cannot miss one.
import { readdirSync } from "node:fs";
import { unlessMissing, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, escalationSchema, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import { type Found, type Lookup, unreadableAt } from "../../interface/results.ts";
import { readChecked } from "../json-file.ts";
import { scanFiles } from "../scan.ts";
import { findInArchive, walkArchive } from "./archive.ts";
import { isRecordName, type QueueFolder, rootPath } from "./layout.ts";

export function readRecord(path: string): Escalation | undefined {
  return readChecked(escalationSchema, path);
}

/** The names of the record files directly in a folder, sorted. */
export function recordNames(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? []).filter(isRecordName).sort();
}

/** What `read` makes of each id's file, in the root or else the archive. A fault goes to `onFault`. */
export function readEach<Row>(
  queue: QueueFolder,
  ids: Iterable<string>,
  read: (path: string) => Row | undefined,
  onFault?: (id: string, path: string, error: unknown) => void,
): Map<string, Row> {
  const rows = new Map<string, Row>();
  const take = (id: string, archived?: string): boolean => {
    let path = queue.dir;
    try {
      path = archived ?? rootPath(queue, id);
      const row = read(path);
      if (row !== undefined) rows.set(id, row);
      return row !== undefined;
    } catch (error) {
      if (onFault === undefined) throw error;
      onFault(id, path, error);
      return true;
    }
  };
  const elsewhere = [...new Set(ids)].filter((id) => !take(id));
  for (const [id, path] of findInArchive(queue, elsewhere)) take(id, path);
  return rows;
}

export function lookUp<Row>(
  queue: QueueFolder,
  ids: Iterable<string>,
  read: (path: string) => Row | undefined,
): Lookup<Row> {
  const unreadable: Lookup<Row>["unreadable"] = new Map();
  const records = readEach(queue, ids, read, (id, path, error) => {
    unreadable.set(id, unreadableAt(path, error, id));
  });
  return { records, unreadable };
}

export function scanPending<Row extends { status: string }>(
  { dir }: QueueFolder,
  read: (path: string) => Row | undefined,
): Found<Row> {
  return scanFiles(dir, recordNames(dir), (path) => ifPending(read(path)));
}

/** Undefined for a closed record. One that is neither pending nor closed throws. */
export function ifPending<Row extends { status: string }>(record: Row | undefined): Row | undefined {
  if (record === undefined || isClosed(record)) return undefined;
  if (isPending(record)) return record;
  const status = JSON.stringify(record.status);
  throw new WatchbillError("invalid_data", `its status is ${status}, not pending, resolved or dismissed`);
}

/** The root, then the archive, each in order of name. The root's copy of an id wins. */
export function scanAll(queue: QueueFolder, keep: (record: Escalation) => boolean): Found<Escalation> {
  const taken = new Set<string>();
  const read = (path: string, id: string): Escalation | undefined => {
    const record = readRecord(path);
    return record && taken.add(`${id}.json`) && keep(record) ? record : undefined;
  };
  const found = scanFiles(queue.dir, recordNames(queue.dir), read);
  const folders = new Map<string, string>();
  walkArchive(queue, (folder, name) => {
    if (isRecordName(name) && !taken.has(name)) folders.set(name, folder);
  });
  for (const name of [...folders.keys()].sort()) scanFiles(folders.get(name) ?? "", [name], read, found);
  return found;
}

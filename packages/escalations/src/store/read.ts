// Readers take no lock and create nothing. A record only ever moves from the root to the archive, so
// looking in that order cannot miss one.
import { warn } from "@watchbill/shared/cli";
import { messageOf, namingPath } from "@watchbill/shared/errors";
import { listFolder, readJson } from "@watchbill/shared/files";
import { isJsonObject } from "@watchbill/shared/json";
import {
  type Escalation,
  escalationSchema,
  type Headline,
  headlineSchema,
  isPending,
  statusSchema,
} from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import { archiveFolders, probeArchive, walkArchive } from "./archive.ts";
import { isRecordName, type QueueFolder, rootPath } from "./layout.ts";

export interface Unreadable {
  path: string;
  /** A whole message, which names the path. */
  reason: string;
}

export interface Scan<Row = Escalation> {
  /** In order of file name, the root before the archive. */
  records: Row[];
  unreadable: Unreadable[];
}

export interface Lookup<Row = Escalation> {
  /** By the id asked for. An id in neither map has no record. */
  records: Map<string, Row>;
  unreadable: Map<string, Unreadable>;
}

function readRecord(path: string): Escalation | undefined {
  const stored = readJson(path);
  return stored === undefined ? undefined : validate(escalationSchema, stored, path);
}

function readHeadline(path: string): Headline | undefined {
  const stored = readJson(path);
  return stored === undefined ? undefined : validate(headlineSchema, stored, path);
}

function readStatus(path: string): string | undefined {
  const stored = readJson(path);
  return stored === undefined ? undefined : validate(statusSchema, stored, path).status;
}

/** The record in a file, if it can be read and has members. Few have, so the others are not checked. */
export function readCluster(path: string): Escalation | undefined {
  try {
    const stored = readJson(path);
    const hasMembers = isJsonObject(stored) && Array.isArray(stored.members) && stored.members.length > 0;
    return hasMembers ? validate(escalationSchema, stored, path) : undefined;
  } catch {
    return undefined;
  }
}

/** The record in one file of the root, such as `esc-7-1.json`. Undefined if absent; unreadable throws. */
export function readRootFile(queue: QueueFolder, name: string): Escalation | undefined {
  return readRecord(`${queue.dir}/${name}`);
}

/** The names of the record files in the root, sorted. */
export function rootFileNames(queue: QueueFolder): string[] {
  return listFolder(queue.dir).filter(isRecordName);
}

/** One record, from the root or else the archive. Undefined if absent; unreadable throws. */
export function readEscalation(queue: QueueFolder, id: string): Escalation | undefined {
  const inRoot = readRecord(rootPath(queue, id));
  if (inRoot !== undefined) return inRoot;
  const path = probeArchive(archiveFolders(queue), id) ?? findInArchive(queue, [id]).get(id);
  return path === undefined ? undefined : readRecord(path);
}

/** Many records, with one walk of the archive at most. A malformed id counts as unreadable. */
export function findEscalations(queue: QueueFolder, ids: Iterable<string>): Lookup {
  return lookUp(queue, ids, readRecord);
}

/** Like findEscalations, for a caller that must learn of a close whatever else the record lacks. */
export function findStatuses(queue: QueueFolder, ids: Iterable<string>): Lookup<string> {
  return lookUp(queue, ids, readStatus);
}

function lookUp<Row>(
  queue: QueueFolder,
  ids: Iterable<string>,
  read: (path: string) => Row | undefined,
): Lookup<Row> {
  const found: Lookup<Row> = { records: new Map(), unreadable: new Map() };
  const take = (id: string, locate: () => string): boolean => {
    let path = queue.dir;
    try {
      path = locate();
      const record = read(path);
      if (record === undefined) return false;
      found.records.set(id, record);
    } catch (error) {
      found.unreadable.set(id, toUnreadable(path, error));
    }
    return true;
  };
  const elsewhere = [...new Set(ids)].filter((id) => !take(id, () => rootPath(queue, id)));
  for (const [id, path] of findInArchive(queue, elsewhere)) take(id, () => path);
  return found;
}

/** The newest archived path of each id that has one. */
export function findInArchive(queue: QueueFolder, ids: readonly string[]): Map<string, string> {
  const wanted = new Set(ids.map((id) => `${id}.json`));
  const paths = new Map<string, string>();
  if (wanted.size === 0) return paths;
  walkArchive(queue, (folder, name) => {
    if (wanted.has(name)) paths.set(name.slice(0, -".json".length), `${folder}/${name}`);
  });
  return paths;
}

/** The pending records. */
export function scanPending(queue: QueueFolder): Scan {
  return scan(rootFileNames(queue), (name) => `${queue.dir}/${name}`, readRecord, isPending);
}

/** Like scanPending, and faster, for a caller that needs only the short fields. */
export function scanHeadlines(queue: QueueFolder): Scan<Headline> {
  return scan(rootFileNames(queue), (name) => `${queue.dir}/${name}`, readHeadline, isPending);
}

/** The records of root and archive that `keep` accepts, each id once. The root's copy wins. */
export function scanAll(queue: QueueFolder, keep: (record: Escalation) => boolean = () => true): Scan {
  const taken = new Set<string>();
  const root = scan(
    rootFileNames(queue),
    (name) => `${queue.dir}/${name}`,
    readRecord,
    (record, name) => taken.add(name) && keep(record),
  );
  const folders = new Map<string, string>();
  walkArchive(queue, (folder, name) => {
    if (isRecordName(name) && !taken.has(name)) folders.set(name, folder);
  });
  const archive = scan(
    [...folders.keys()].sort(),
    (name) => `${folders.get(name)}/${name}`,
    readRecord,
    keep,
  );
  return {
    records: root.records.concat(archive.records),
    unreadable: root.unreadable.concat(archive.unreadable),
  };
}

function scan<Row>(
  names: readonly string[],
  pathOf: (name: string) => string,
  read: (path: string) => Row | undefined,
  keep: (record: Row, name: string) => boolean,
): Scan<Row> {
  const found: Scan<Row> = { records: [], unreadable: [] };
  for (const name of names) {
    try {
      const record = read(pathOf(name));
      if (record !== undefined && keep(record, name)) found.records.push(record);
    } catch (error) {
      found.unreadable.push(toUnreadable(pathOf(name), error));
    }
  }
  return found;
}

function toUnreadable(path: string, error: unknown): Unreadable {
  return { path, reason: namingPath(path, messageOf(error)) };
}

/** A scan's records, after naming each unreadable file on stderr. */
export function skippingUnreadable<Row>({ records, unreadable }: Scan<Row>): Row[] {
  for (const { reason } of unreadable) warn(`skipped a record: ${reason}`);
  return records;
}

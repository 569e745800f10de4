import { existsSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import {
  discard,
  ensureFolder,
  readJsonForRewrite,
  replaceFile,
  syncEarlierWrites,
  syncFolder,
} from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { type Escalation, escalationSchema, isClosed } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { QueueLocks, QueueWriter, StoredAsk } from "../../interface/queue.ts";
import { reportWritten } from "../../written.ts";
import { saveAnswers } from "./answers.ts";
import { asksFolder, removeAsks, saveAsks } from "./asks.ts";
import { archiveFolderFor, lockPath, type QueueFolder, rootPath } from "./layout.ts";
import { readEach } from "./read.ts";

interface Entry {
  path: string;
  record: Escalation;
  /** As the file has it, so that a rewrite alters no field that it does not mean to. */
  stored: object;
}

/** The date folder where a closed record belongs. */
export function archiveFolderOf(
  queue: QueueFolder,
  { resolved_at }: Pick<Escalation, "resolved_at">,
): string {
  return archiveFolderFor(queue, parseTimestamp(resolved_at) ?? Date.now());
}

/** The writes of one `write`, whose locks are held. */
export class FileWriter implements QueueWriter {
  readonly nextId: () => Promise<string>;
  readonly #queue: QueueFolder;
  readonly #locked: ReadonlySet<string>;
  readonly #entries = new Map<string, Entry>();
  /** What was read from these may be the unsynced work of a killed run. */
  readonly #unsynced = new Set<string>();

  constructor(queue: QueueFolder, locks: QueueLocks, nextId: () => Promise<string>) {
    this.#queue = queue;
    this.#locked = new Set(locks.records);
    this.nextId = nextId;
    if (locks.asks) this.#unsynced.add(queue.dir).add(asksFolder(queue));
  }

  async load(ids: readonly string[]): Promise<Map<string, Escalation>> {
    const entries = readEach(this.#queue, ids, readEntry);
    const records = new Map<string, Escalation>();
    for (const id of ids) {
      const entry = entries.get(id);
      if (entry === undefined) continue;
      this.#entries.set(id, entry);
      this.#unsynced.add(dirname(entry.path));
      records.set(id, entry.record);
    }
    return records;
  }

  async create(record: Escalation, ask?: Ask): Promise<void> {
    if (ask !== undefined) await this.saveAsks([{ ...ask, id: record.id }]);
    const folder = isClosed(record) ? archiveFolderOf(this.#queue, record) : this.#queue.dir;
    ensureFolder(folder);
    replaceFile(`${folder}/${record.id}.json`, indentedJson(record), { underLock: true });
    this.#unsynced.delete(folder);
    reportWritten([["esc", this.#queue.dir, record.id]]);
  }

  async update(changes: ReadonlyMap<string, Partial<Escalation>>): Promise<void> {
    const folders = new Set<string>();
    for (const [id, changed] of changes) {
      const entry = this.#entries.get(id);
      if (entry === undefined || !this.#locked.has(id)) throw new Error(`${id} is not locked and loaded`);
      const stored = { ...entry.record, ...entry.stored, ...changed };
      const record = { ...entry.record, ...changed };
      const path = changed.resolved_at ? this.#moveToDay(id, entry.path, record) : entry.path;
      replaceFile(path, indentedJson(stored), { underLock: true, batch: true });
      this.#entries.set(id, { path, stored, record });
      folders.add(dirname(path));
    }
    this.#sync(folders);
    reportWritten([...changes.keys()].map((id) => ["esc", this.#queue.dir, id]));
  }

  async saveAsks(asks: readonly StoredAsk[]): Promise<void> {
    saveAsks(this.#queue, asks);
    if (asks.length > 0) this.#unsynced.delete(asksFolder(this.#queue));
  }

  async removeAsks(ids: readonly string[]): Promise<void> {
    removeAsks(this.#queue, ids);
  }

  async saveAnswers(answers: ReadonlyMap<string, StoredAnswer>): Promise<void> {
    saveAnswers(this.#queue, answers);
  }

  /** Moves the closed records that are locked to the archive, members before their cluster. False if there are none. */
  archiveClosed(): boolean {
    const { dir } = this.#queue;
    const closed = [...this.#entries].filter(([id, { record }]) => this.#locked.has(id) && isClosed(record));
    if (closed.length === 0) return false;
    const folders = new Set<string>();
    for (const [id, { path, record }] of closed.reverse()) {
      const isInRoot = dirname(path) === dir;
      const folder = isInRoot ? archiveFolderOf(this.#queue, record) : dirname(path);
      if (!folders.has(folder)) ensureFolder(folder);
      if (isInRoot) renameSync(path, `${folder}/${id}.json`);
      folders.add(folder);
    }
    // The archive is synced first, so a power cut cannot leave a record in neither place.
    this.#sync([...folders, dir]);
    return true;
  }

  /** A holder may unlink its lock. Those of closed records would otherwise slow every listing of the root. */
  finish(): void {
    for (const folder of this.#unsynced) syncEarlierWrites(folder);
    for (const id of this.#locked) {
      const record = this.#entries.get(id)?.record;
      if (record ? isClosed(record) : !existsSync(rootPath(this.#queue, id)))
        discard(lockPath(this.#queue, id));
    }
  }

  /** An archived record that is answered anew must be found among that day's. Returns its path. */
  #moveToDay(id: string, path: string, record: Escalation): string {
    const [from, to] = [dirname(path), archiveFolderOf(this.#queue, record)];
    if (from === this.#queue.dir || from === to) return path;
    ensureFolder(to);
    renameSync(path, `${to}/${id}.json`);
    this.#sync([to, from]);
    return `${to}/${id}.json`;
  }

  #sync(folders: Iterable<string>): void {
    for (const folder of folders) {
      syncFolder(folder);
      this.#unsynced.delete(folder);
    }
  }
}

function readEntry(path: string): Entry | undefined {
  const stored = readJsonForRewrite(path);
  if (stored === undefined) return undefined;
  return { path, record: validate(escalationSchema, stored, path), stored: stored as object };
}

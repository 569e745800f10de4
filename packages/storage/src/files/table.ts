import { join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { WatchbillError } from "@watchbill/shared/errors";
import {
  discard,
  ensureFolder,
  listFolder,
  readJson,
  removeFile,
  replaceFile,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { isJsonObject } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import type { Topic } from "../interface/changes.ts";
import type { Table, TableKind } from "../interface/documents.ts";
import type { Found } from "../interface/results.ts";
import { MAX_STORE_BYTES } from "./limits.ts";
import { scanFiles } from "./scan.ts";

/** A file name for any text, which stays distinct on a disk that ignores case. */
export function fileNameFor(key: string): string {
  return /^[a-z\d][a-z\d_:-]{0,150}$/.test(key) ? key : `_${sha256(JSON.stringify(key))}`;
}

export function parseRow<Row>(
  kind: TableKind<Row>,
  stored: unknown,
  source: string,
): { key: string; value: Row } {
  if (isJsonObject(stored) && typeof stored.key === "string") {
    return { key: stored.key, value: kind.parse(stored.value, source) };
  }
  throw new WatchbillError("invalid_data", `${source} is not a row of ${kind.name}`);
}

/** One file for each row, in `tables/<kind>/`. */
export class FileTable<Row> implements Table<Row> {
  readonly topic: Topic;
  readonly #folder: string;
  readonly #kind: TableKind<Row>;

  constructor(fleetRoot: string, kind: TableKind<Row>) {
    this.#folder = join(fleetRoot, "tables", kind.name);
    this.#kind = kind;
    this.topic = { source: this.#folder };
  }

  async get(key: string): Promise<Row | undefined> {
    return this.#read(this.#pathOf(key))?.value;
  }

  async list(): Promise<Found<{ key: string; value: Row }>> {
    const names = listFolder(this.#folder).filter((name) => name.endsWith(".json"));
    return scanFiles(this.#folder, names, (path) => this.#read(path));
  }

  async put(key: string, value: Row): Promise<void> {
    ensureFolder(this.#folder);
    this.#write(key, value, false);
  }

  async update<Next extends Row | undefined>(
    key: string,
    change: (row: Row | undefined) => Next,
  ): Promise<Next> {
    const path = this.#pathOf(key);
    const seen = await this.get(key);
    const wanted = change(seen);
    if (wanted === seen) {
      syncEarlierWrites(this.#folder);
      return wanted;
    }
    ensureFolder(this.#folder);
    return withLock(`${path}.lock`, () => {
      try {
        const row = this.#read(path)?.value;
        const next = change(row);
        if (next === row) syncEarlierWrites(this.#folder);
        else if (next === undefined) removeFile(path);
        else this.#write(key, next, true);
        return next;
      } finally {
        discard(`${path}.lock`);
      }
    });
  }

  async remove(key: string): Promise<boolean> {
    const removed = removeFile(this.#pathOf(key));
    if (!removed) syncEarlierWrites(this.#folder);
    return removed;
  }

  #pathOf(key: string): string {
    return `${this.#folder}/${fileNameFor(key)}.json`;
  }

  #read(path: string): { key: string; value: Row } | undefined {
    const stored = readJson(path, MAX_STORE_BYTES);
    return stored === undefined ? undefined : parseRow(this.#kind, stored, path);
  }

  #write(key: string, value: Row, underLock: boolean): void {
    replaceFile(this.#pathOf(key), JSON.stringify({ key, value }), { underLock, maxBytes: MAX_STORE_BYTES });
  }
}

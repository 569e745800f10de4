// What is derived from history is only a cache: it is checked, written without a sync, and can be deleted.
import {
  closeSync,
  constants,
  ftruncateSync,
  openSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ensureFolderOf, readText, replaceFile, takeFolderOwner } from "@watchbill/shared/files";
import { SECOND } from "@watchbill/shared/time";
import { readableName } from "../interface/ids.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** Two changes this close together may leave a file with the same time. */
const COARSEST_FILE_TIME = 2 * SECOND;

const NEWLINE = 0x0a;

/** Fewer files than this are read as fast as their cache. */
export const WORTH_CACHING = 100;

export function cachePath(fleetRoot: string, kind: string, source: string): string {
  return join(fleetRoot, "cache", `${kind}-${readableName(source)}.json`);
}

export function readCache(path: string): unknown {
  try {
    return JSON.parse(readText(path, MAX_STORE_BYTES) ?? "null");
  } catch {
    return null;
  }
}

/** Gives a function that parses one part, so a reader pays only for those it wants. A damaged one is null. */
export function readCacheParts(path: string): (part: number) => unknown {
  // They stay bytes, since decoding those that are not wanted would cost more than all the rest.
  const lines: Buffer[] = [];
  try {
    let rest = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : Buffer.alloc(0);
    for (let end = rest.indexOf(NEWLINE); end !== -1; end = rest.indexOf(NEWLINE)) {
      lines.push(rest.subarray(0, end));
      rest = rest.subarray(end + 1);
    }
  } catch {
    // Every part is then missing.
  }
  return (part) => {
    try {
      return JSON.parse(lines[part]?.toString() ?? "null");
    } catch {
      return null;
    }
  };
}

export function writeCache(path: string, ...parts: unknown[]): void {
  try {
    ensureFolderOf(path, 0o700);
    const text = parts.map((part) => `${JSON.stringify(part)}\n`).join("");
    replaceFile(path, text, { durable: false, maxBytes: MAX_STORE_BYTES });
  } catch {
    // The next reader does the work again.
  }
}

/** In place, since a digest that is half written matches nothing. Emptying it first would make ext4 flush it. */
export function writeDigest(path: string, digest: string): void {
  const { O_WRONLY, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  try {
    ensureFolderOf(path, 0o700);
    const descriptor = openSync(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
    try {
      takeFolderOwner(path);
      writeFileSync(descriptor, digest);
      ftruncateSync(descriptor, digest.length);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // The next reader does the work again.
  }
}

/** Text that will differ once the file or folder changes. Undefined while it is too new for that to hold. */
export function settledVersion(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  const isSettled = stats !== undefined && Math.abs(Date.now() - stats.ctimeMs) > COARSEST_FILE_TIME;
  return isSettled ? `${stats.ino}:${stats.ctimeMs}` : undefined;
}

/** Like `settledVersion`, but it waits only where times are whole seconds. */
export function currentVersion(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && stats.ctimeMs % SECOND !== 0
    ? `${stats.ino}:${stats.size}:${stats.ctimeMs}:${stats.mtimeMs}`
    : settledVersion(path);
}

/** They are stored as a list, since JSON.parse is slow on an object with hundreds of keys. */
interface Entry<Row> {
  folder: string;
  version: string;
  rows: Row[];
}

/** Rows that were read from each of many folders, kept for as long as that folder is unchanged. */
export class FolderCache<Row> {
  readonly #path: string;
  readonly #entries: Map<string, Entry<Row> | undefined>;
  /** Only these are saved, so a folder that is no longer read leaves the cache. */
  readonly #used: Entry<Row>[] = [];
  #added = 0;

  constructor(path: string) {
    this.#path = path;
    const stored = readCache(path);
    this.#entries = new Map(Array.isArray(stored) ? stored.map((entry) => [entry?.folder, entry]) : []);
  }

  /** `isWhole` is asked after `read`, and false keeps a reading that met a fault out of the cache. */
  rows(folder: string, read: () => Row[], isWhole: () => boolean = () => true): Row[] {
    const version = settledVersion(folder);
    const entry = this.#entries.get(folder);
    if (version !== undefined && entry?.version === version && Array.isArray(entry.rows)) {
      this.#used.push(entry);
      return entry.rows;
    }
    const rows = read();
    if (version === undefined || !isWhole()) return rows;
    this.#used.push({ folder, version, rows });
    this.#added += rows.length;
    return rows;
  }

  save(): void {
    if (this.#added >= WORTH_CACHING) writeCache(this.#path, this.#used);
  }
}

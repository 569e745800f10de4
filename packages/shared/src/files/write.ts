import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, unlessMissing, WatchbillError } from "../errors.ts";
import { MAX_RECORD_BYTES } from "../limits.ts";
import { syncFolder } from "./folders.ts";
import { takeFolderOwner } from "./owner.ts";
import { tooLarge } from "./read.ts";
import { discard, discardRivals, temporaryPath } from "./temporary.ts";

export interface WriteOptions {
  /** Default 0o600. The umask applies. */
  mode?: number;
  /** The caller holds this file's lock, so the folder need not be searched for leftovers. */
  underLock?: boolean;
  /** The caller syncs the folder itself, once for its whole batch. */
  batch?: boolean;
  /** False syncs nothing, for a cache. */
  durable?: boolean;
  /** Default: the record limit, so that we never write what we would refuse to read. */
  maxBytes?: number;
}

/** Puts `text` at `path` in one step. When this returns, it survives a power cut. */
export function replaceFile(path: string, text: string, options: WriteOptions = {}): void {
  publish(path, text, options, (staged) => renameSync(staged, path));
}

/** Like replaceFile, but returns false and changes nothing if `path` exists. */
export function createFile(path: string, text: string, options: WriteOptions = {}): boolean {
  let created = true;
  publish(path, text, options, (staged) => {
    try {
      linkSync(staged, path);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
      created = false;
    }
    discard(staged);
  });
  return created;
}

function publish(path: string, text: string, options: WriteOptions, place: (staged: string) => void): void {
  const {
    mode = 0o600,
    underLock = false,
    batch = false,
    durable = true,
    maxBytes = MAX_RECORD_BYTES,
  } = options;
  const bytes = Buffer.from(text);
  if (bytes.length > maxBytes) throw tooLarge(path, maxBytes);
  const staged = temporaryPath(path, underLock);
  try {
    do stage(staged, bytes, mode, durable);
    while (!placeUnlessGone(staged, place));
    if (!underLock) discardRivals(path);
    if (durable && !batch) syncFolder(dirname(path));
  } catch (cause) {
    discard(staged);
    throw new WatchbillError(codeOf(cause) ?? "write_failed", `cannot write ${path}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function stage(staged: string, bytes: Uint8Array, mode: number, durable: boolean): void {
  const descriptor = openFresh(staged, mode);
  try {
    takeFolderOwner(staged);
    writeFileSync(descriptor, bytes);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** False if another writer, on finishing, took our temporary file for a killed one's. */
function placeUnlessGone(staged: string, place: (staged: string) => void): boolean {
  try {
    place(staged);
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT" && !existsSync(staged)) return false;
    throw error;
  }
}

// A leftover is unlinked, never truncated: it may be a second name for the live file.
function openFresh(path: string, mode: number): number {
  try {
    return openSync(path, "wx", mode);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    unlinkSync(path);
    return openSync(path, "wx", mode);
  }
}

/** Renames durably. The new folder is synced first, so a power cut cannot leave the file in neither. */
export function moveFile(from: string, to: string): void {
  renameSync(from, to);
  syncFolder(dirname(to));
  if (dirname(from) !== dirname(to)) syncFolder(dirname(from));
}

/** Deletes durably. Returns false if there was no such file. */
export function removeFile(path: string, { batch }: Pick<WriteOptions, "batch"> = {}): boolean {
  const removed = unlessMissing(() => {
    unlinkSync(path);
    return true;
  });
  if (removed && !batch) syncFolder(dirname(path));
  return removed ?? false;
}

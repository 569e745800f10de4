import {
  closeSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, messageOf, unlessMissing, WatchbillError } from "../errors.ts";
import { MAX_RECORD_BYTES } from "../limits.ts";
import { tooLarge } from "./read.ts";
import { temporaryPath } from "./temporary.ts";

export interface WriteOptions {
  /** Default 0o600. The umask applies. */
  mode?: number;
  /** The caller holds this file's lock, so a killed writer's temporary file can be cleared. */
  underLock?: boolean;
  /** The caller syncs the folder itself, once for its whole batch. */
  batch?: boolean;
  /** Default: the record limit, so that we never write what we would refuse to read. */
  maxBytes?: number;
}

/** Puts `text` at `path` in one step. When this returns, it survives a power cut. */
export function replaceFile(path: string, text: string, options: WriteOptions = {}): void {
  publish(path, text, options, (staged) => renameSync(staged, path));
}

/** Like replaceFile, but returns false and changes nothing if `path` exists. */
export function createFile(path: string, text: string, options: WriteOptions = {}): boolean {
  try {
    publish(path, text, options, (staged) => {
      linkSync(staged, path);
      discard(staged);
    });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function publish(path: string, text: string, options: WriteOptions, place: (staged: string) => void): void {
  const { mode = 0o600, underLock = false, batch = false, maxBytes = MAX_RECORD_BYTES } = options;
  const bytes = Buffer.from(text);
  if (bytes.length > maxBytes) throw tooLarge(path, maxBytes);
  const staged = temporaryPath(path, underLock);
  try {
    syncAndClose(openFresh(staged, mode), (descriptor) => writeFileSync(descriptor, bytes));
    place(staged);
    if (!batch) syncFolder(dirname(path));
  } catch (cause) {
    discard(staged);
    throw new WatchbillError(codeOf(cause) ?? "write_failed", `cannot write ${path}: ${messageOf(cause)}`, {
      cause,
    });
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

function discard(staged: string): void {
  try {
    unlinkSync(staged);
  } catch {
    // The write's own result matters more, and a later write or sweep takes the leftover.
  }
}

function syncAndClose(descriptor: number, write?: (descriptor: number) => void): void {
  try {
    write?.(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function syncFolder(folder: string): void {
  syncAndClose(openSync(folder, "r"));
}

/** Creates a folder and its parents, and syncs each new entry. */
export function ensureFolder(folder: string, mode?: number): void {
  const target = resolve(folder);
  const firstCreated = mkdirSync(target, { recursive: true, mode });
  if (firstCreated === undefined) return;
  for (let created = target; created.length >= firstCreated.length; created = dirname(created)) {
    syncFolder(dirname(created));
  }
}

/** Renames durably. The new folder is synced first, so a power cut cannot leave the file in neither. */
export function moveFile(from: string, to: string): void {
  renameSync(from, to);
  syncFolder(dirname(to));
  if (dirname(from) !== dirname(to)) syncFolder(dirname(from));
}

/** Deletes durably. Returns false if there was no such file. */
export function removeFile(path: string): boolean {
  const removed = unlessMissing(() => {
    unlinkSync(path);
    return true;
  });
  if (removed) syncFolder(dirname(path));
  return removed ?? false;
}

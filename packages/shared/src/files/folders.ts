import { closeSync, existsSync, fsyncSync, mkdirSync, opendirSync, openSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf } from "../errors.ts";
import { takeFolderOwner } from "./owner.ts";
import { isDirectory } from "./paths.ts";

/** We cannot have left an unsynced write in a folder that is missing, closed to us or read-only. */
const NOT_OURS = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "EROFS", "EINVAL"];

export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * For a verb that finds its work done already. Whoever did it may have been stopped between the rename
 * and the sync, so call this before vouching for what is in the folder.
 */
export function syncEarlierWrites(folder: string): void {
  try {
    syncFolder(folder);
  } catch (error) {
    if (!NOT_OURS.includes(codeOf(error) ?? "")) throw error;
  }
}

/**
 * Creates a folder and its parents, durably. Nothing goes into a folder until its own name is synced, so
 * only an empty one can be the unfinished work of a killed run.
 */
export function ensureFolder(folder: string, mode?: number): void {
  const target = resolve(folder);
  if (hasEntries(target)) return;
  const parent = dirname(target);
  if (parent !== target) ensureFolder(parent, mode);
  try {
    // With `recursive`, Node would report a failing disk as a missing folder.
    mkdirSync(target, { mode });
    takeFolderOwner(target);
  } catch (error) {
    if (codeOf(error) !== "EEXIST" || !isDirectory(target)) throw error;
  }
  syncEarlierWrites(parent);
}

/** Like ensureFolder, for the folder of a file. It is quicker once the file is there. */
export function ensureFolderOf(file: string, mode?: number): void {
  if (!existsSync(file)) ensureFolder(dirname(file), mode);
}

/** False for anything but a folder that can be read. It does not list a large one. */
export function hasEntries(folder: string): boolean {
  try {
    const entries = opendirSync(folder, { bufferSize: 1 });
    try {
      return entries.readSync() !== null;
    } finally {
      entries.closeSync();
    }
  } catch {
    return false;
  }
}

import { lstatSync, readdirSync, rmSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HOUR } from "../time.ts";
import { listFolder } from "./read.ts";

const SUFFIX = ".watchbill.tmp";

/**
 * Where a file is staged. Writers that hold its lock share one name, so each clears up after a
 * killed predecessor; the others need a name of their own.
 */
export function temporaryPath(path: string, underLock: boolean): string {
  return underLock ? path + SUFFIX : `${path}.${Math.random().toString(36).slice(2, 10)}${SUFFIX}`;
}

/**
 * Deletes every temporary file for `path`. Without a lock a killed writer cannot be told from a slow
 * one, and there is no need to: a slow one sees that its file has gone, and stages it again.
 */
export function discardRivals(path: string): void {
  const folder = dirname(path);
  const prefix = `${basename(path)}.`;
  for (const name of readdirSync(folder)) {
    const isOurs = name.startsWith(prefix) && name.endsWith(SUFFIX);
    if (isOurs && /^[a-z\d]+$/.test(name.slice(prefix.length, -SUFFIX.length))) discard(join(folder, name));
  }
}

/** Deletes a temporary file or a spent lock, if it can. */
export function discard(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // The caller's own result matters more, and a later run or sweep takes the leftover.
  }
}

/** Deletes what our killed writers left in a folder over an hour ago, and returns the names. */
export function sweepTemporaryFiles(folder: string, now: number): string[] {
  const leftovers = listFolder(folder).filter((name) => {
    const stats = name.endsWith(SUFFIX)
      ? lstatSync(join(folder, name), { throwIfNoEntry: false })
      : undefined;
    return stats?.isFile() && now - stats.mtimeMs > HOUR;
  });
  for (const name of leftovers) rmSync(join(folder, name), { force: true });
  return leftovers;
}

import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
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

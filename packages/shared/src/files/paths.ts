import { lstatSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";

/**
 * One spelling for each place: `~` expanded, absolute, symbolic links followed before `..` is
 * applied. The path need not exist.
 */
export function canonicalPath(path: string): string {
  const expanded = expandHome(path);
  return followLinks(isAbsolute(expanded) ? expanded : `${process.cwd()}/${expanded}`);
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(followLinks(parent), basename(path));
  }
}

/** Like `existsSync`, but true of a symbolic link that leads nowhere. */
export function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

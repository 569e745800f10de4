import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";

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

/** Where writing to `path` should go, so that a link stays a link even if its target does not exist yet. */
export function linkTarget(path: string): string {
  const real = canonicalPath(path);
  // Following a loop of links throws here.
  const isDangling = statSync(real, { throwIfNoEntry: false }) === undefined && isPresent(real);
  return isDangling ? linkTarget(resolve(dirname(real), readlinkSync(real))) : real;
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
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

// The ids that a watcher must not wake for.
import { appendFileSync, existsSync } from "node:fs";
import { dirname } from "node:path";
import {
  canonicalPath,
  ensureFolder,
  readText,
  replaceFile,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { parseExclusions, withExclusions, withoutExclusions } from "../rules/exclusions.ts";
import { checkId, type QueueFolder } from "./layout.ts";

/** The exclude file of the watcher for one level, or for all levels. */
export function defaultExcludeFile(queue: QueueFolder, level?: number): string {
  return `${queue.dir}/.watcher-rearm-exclude${level === undefined ? "" : `-l${level}`}`;
}

/** The excluded ids, without `.json`. A missing file is empty; an unreadable one throws. */
export function readExclusions(path: string): Set<string> {
  return parseExclusions(readText(path) ?? "");
}

/** A watcher creates its exclude file when it first waits, and leaves it behind. */
export function hasExcludeFile(path: string): boolean {
  return existsSync(path);
}

/** Creates an empty exclude file, unless there is one. */
export function ensureExcludeFile(path: string): void {
  if (hasExcludeFile(path)) return;
  ensureFolder(dirname(path));
  appendFileSync(path, "");
}

/** Returns whether the file changed. */
export function addExclusions(path: string, ids: readonly string[]): Promise<boolean> {
  for (const id of ids) checkId(id);
  return edit(path, (text) => withExclusions(text, ids));
}

/** Returns whether the file changed. Other lines, comments included, stay as they are. */
export function removeExclusions(path: string, ids: readonly string[]): Promise<boolean> {
  return edit(path, (text) => withoutExclusions(text, ids));
}

async function edit(path: string, change: (text: string) => string): Promise<boolean> {
  const file = canonicalPath(path);
  const changed = (): string | undefined => {
    const text = readText(file) ?? "";
    const next = change(text);
    return next === text ? undefined : next;
  };
  if (changed() === undefined) {
    syncEarlierWrites(dirname(file));
    return false;
  }
  ensureFolder(dirname(file));
  return withLock(`${file}.lock`, () => {
    const text = changed();
    if (text !== undefined) replaceFile(file, text, { mode: 0o644, underLock: true });
    else syncEarlierWrites(dirname(file));
    return text !== undefined;
  });
}

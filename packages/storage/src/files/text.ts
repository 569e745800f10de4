import { appendFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import {
  canonicalPath,
  ensureFolder,
  readText,
  removeFile,
  replaceFile,
  syncEarlierWrites,
  takeFolderOwner,
} from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import type { StoredText } from "../interface/documents.ts";
import { topicOfFile } from "./changes.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** People edit these files too, so a link is followed and the mode is kept. */
export function fileText(given: string, prepare?: () => Promise<void>): StoredText {
  const path = canonicalPath(given);
  const read = (): string | undefined => readText(path, MAX_STORE_BYTES);
  const unchanged = (): false => {
    syncEarlierWrites(dirname(path));
    return false;
  };
  const update: StoredText["update"] = async (change) => {
    const seen = read();
    const wanted = change(seen);
    if (wanted === seen) return unchanged();
    await prepare?.();
    ensureFolder(dirname(path));
    if (seen === undefined && wanted === "") {
      // Replacing it could lose a line that a shell appends at the same moment.
      appendFileSync(path, "");
      takeFolderOwner(path);
      return true;
    }
    return withLock(`${path}.lock`, () => {
      const text = read();
      const next = text === seen ? wanted : change(text);
      if (next === text) return unchanged();
      if (next === undefined) return removeFile(path);
      const mode = statSync(path, { throwIfNoEntry: false })?.mode;
      replaceFile(path, next, { mode, underLock: true, maxBytes: MAX_STORE_BYTES });
      return true;
    });
  };
  return { location: path, topic: topicOfFile(path), read: async () => read(), update };
}

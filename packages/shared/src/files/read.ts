import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync } from "node:fs";
import { unlessMissing, WatchbillError } from "../errors.ts";
import { parseJson, parseJsonForRewrite } from "../json.ts";
import { MAX_RECORD_BYTES } from "../limits.ts";

const AS_TEXT = { encoding: "utf8" } as const;

/** UTF-8 to text, without any byte order mark. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new WatchbillError("not_utf8", `${source} is not UTF-8 text`, { hint: "Save it as UTF-8." });
  }
}

/** A file's text, or undefined if there is no such file. Anything else that is wrong throws. */
export function readText(path: string, maxBytes: number = MAX_RECORD_BYTES): string | undefined {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer for ever.
  const descriptor = unlessMissing(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new WatchbillError("not_a_file", `${path} is not a regular file`);
    if (stats.size > maxBytes) throw tooLarge(path, maxBytes);
    // Node's own decoding is the quickest by far, but it puts U+FFFD where it should refuse.
    const text = readFileSync(descriptor, AS_TEXT);
    return text.includes("\ufffd") || text.startsWith("\ufeff") ? decodeText(readFileSync(path), path) : text;
  } finally {
    closeSync(descriptor);
  }
}

export function tooLarge(source: string, maxBytes: number): WatchbillError {
  return new WatchbillError("too_large", `${source} is larger than the limit of ${maxBytes / 2 ** 20} MiB`);
}

/** A file's JSON value, or undefined if there is no such file. */
export function readJson(path: string, maxBytes?: number): unknown {
  const text = readText(path, maxBytes);
  return text === undefined ? undefined : parseJson(text, path);
}

/** Like readJson, for a record that will be changed and written back. */
export function readJsonForRewrite(path: string, maxBytes?: number): unknown {
  const text = readText(path, maxBytes);
  return text === undefined ? undefined : parseJsonForRewrite(text, path);
}

/** The names in a folder, sorted. A missing folder is empty. */
export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path))?.sort() ?? [];
}

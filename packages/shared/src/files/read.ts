import { closeSync, constants, fstatSync, openSync, readdirSync, readSync } from "node:fs";
import { unlessMissing, WatchbillError } from "../errors.ts";
import { parseJson, parseJsonForRewrite } from "../json.ts";
import { MAX_RECORD_BYTES } from "../limits.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** UTF-8 to text, without any byte order mark. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    return utf8.decode(bytes);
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
    return decodeText(readBytes(descriptor, stats.size), path);
  } finally {
    closeSync(descriptor);
  }
}

// readFileSync would ask for the size a second time, which is a tenth of a long scan.
function readBytes(descriptor: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  let filled = 0;
  while (filled < size) {
    const count = readSync(descriptor, bytes, filled, size - filled, filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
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

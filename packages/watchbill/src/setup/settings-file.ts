// A client's JSON or TOML settings, read as a value and written back with their comments and layout.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf, unlessMissing, WatchbillError } from "@watchbill/shared/errors";
import { decodeText, isDirectory } from "@watchbill/shared/files";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { isObject, patchJson } from "./json-patch.ts";
import { parseToml, patchToml } from "./toml-patch.ts";

export type Settings = Record<string, unknown>;

const BOM = "\uFEFF";

/** A file's exact text, with any byte order mark. Undefined if there is no such file. */
export function readExactly(path: string): string | undefined {
  if (isDirectory(path)) throw cannotEdit(path, "it is a folder");
  const bytes = unlessMissing(() => readFileSync(path));
  if (bytes !== undefined) decodeText(bytes, path);
  return bytes?.toString();
}

export function cannotEdit(path: string, reason: string): WatchbillError {
  return new WatchbillError("bad_settings", `${path} was left alone: ${reason}`, {
    hint: "Mend the file, then run `watchbill setup` again.",
  });
}

export function parseSettings(path: string, text: string = ""): Settings {
  try {
    const body = text.replace(/^\uFEFF/, "");
    return path.endsWith(".toml") ? parseToml(body) : parseJsonc(body);
  } catch (error) {
    throw cannotEdit(path, `it does not parse (${messageOf(error)})`);
  }
}

function parseJsonc(text: string): Settings {
  if (text.trim() === "") return {};
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first !== undefined) {
    const line = text.slice(0, first.offset).split("\n").length;
    throw new Error(`${printParseErrorCode(first.error)} on line ${line}`);
  }
  if (!isObject(value)) throw new Error("it must hold an object");
  return value;
}

/** `text`, changed as little as will make it hold `wanted`. */
export function patchSettings(path: string, text: string, wanted: Settings): string {
  const mark = text.startsWith(BOM) ? BOM : "";
  const body = text.slice(mark.length);
  const found = parseSettings(path, body);
  const patched = path.endsWith(".toml")
    ? patchToml(body, found, wanted)
    : patchJson(body.trim() === "" ? "{}\n" : body, found, wanted);
  if (!isDeepStrictEqual(parseSettings(path, patched), wanted)) {
    throw cannotEdit(path, "it could not be edited safely; look for a key that is given twice");
  }
  return mark + patched;
}

import { messageOf, WatchbillError } from "./errors.ts";
import { MAX_NESTING } from "./limits.ts";
import { mayHoldUnusualNumbers, parseAsPython, parseExactly, stringifyExactly } from "./python-numbers.ts";

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses JSON within the nesting limit. `NaN` and `Infinity` read as null. `source` names it in an error. */
export function parseJson(text: string, source: string): unknown {
  let value: unknown;
  try {
    value = parseAsPython(text);
  } catch (error) {
    throw new WatchbillError("bad_json", `${source} is not valid JSON: ${messageOf(error)}`);
  }
  if (opensMoreThan(text, MAX_NESTING)) checkNesting(value, source);
  return value;
}

/** Like parseJson, for a file that will be written back: 64-bit integers, `NaN` and `Infinity` survive. */
export function parseJsonForRewrite(text: string, source: string): unknown {
  const value = parseJson(text, source);
  return mayHoldUnusualNumbers(text) ? parseExactly(text) : value;
}

export function checkNesting(value: unknown, source: string): void {
  if (nestsDeeperThan(value, MAX_NESTING)) {
    throw new WatchbillError("too_deep", `${source} nests deeper than the limit of ${MAX_NESTING} levels`);
  }
}

/** Text with few brackets cannot nest deeply, and counting them is far quicker than walking the value. */
function opensMoreThan(text: string, most: number): boolean {
  let count = 0;
  for (const bracket of "[{") {
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1)) {
      if (++count > most) return true;
    }
  }
  return false;
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}

/** The stored form of most records: two-space indent, ASCII only, no final newline. */
export function indentedJson(value: unknown): string {
  return escapeInJson(stringifyExactly(value), /[\x7f-\uffff]/g);
}

/** The stored form of one-line records: a space after each `:` and `,`, ASCII only. */
export function spacedJson(value: unknown): string {
  return indentedJson(value).replace(/(,?)\n */g, (_break, comma: string) => (comma ? ", " : ""));
}

/** JSON for output: readable in any language, with nothing left that a terminal would act on. */
export function printableJson(value: unknown, indent?: number): string {
  return escapeInJson(JSON.stringify(value, null, indent), /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g);
}

function escapeInJson(json: string, characters: RegExp): string {
  return json.replace(characters, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

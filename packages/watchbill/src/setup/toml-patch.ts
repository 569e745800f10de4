import { isDeepStrictEqual } from "node:util";
import { parse, patch, stringify } from "@decimalturn/toml-patch";
import { isObject } from "./json-patch.ts";

type Table = Record<string, unknown>;

/** The copy has ordinary prototypes, which comparisons need. */
export const parseToml = (text: string): Table => structuredClone(parse(text));

/**
 * Whole tables are added at the end and cut out as they were written, which touches no other character. The
 * library makes any other edit. It keeps comments, but tidies blank lines, trailing spaces and line ends.
 */
export function patchToml(text: string, from: Table, to: Table): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const sectionsOf = (table: Table, other: Table): string[] =>
    sectionsOnlyIn(table, other, []).map((section) => section.replaceAll("\n", newline));
  const rest = sectionsOf(from, to).reduce((left, section) => left.replace(section, ""), text);
  const spliced = rest + sectionsOf(to, from).join("");
  try {
    if (isDeepStrictEqual(parseToml(spliced), to)) return spliced;
  } catch {
    // The file has one of those tables already.
  }
  return patch(text, to, { inlineTableStart: 3 });
}

function sectionsOnlyIn(table: Table, other: unknown, path: readonly string[]): string[] {
  const entries = Object.entries(table);
  const lines = entries
    .filter(([, value]) => other === undefined && !isObject(value))
    .map(([key, value]) => stringify({ [key]: value }).trimEnd());
  const header = path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
  return [
    ...(lines.length > 0 ? [`\n[${header}]\n${lines.join("\n")}\n`] : []),
    ...entries.flatMap(([key, value]) =>
      isObject(value) ? sectionsOnlyIn(value, isObject(other) ? other[key] : undefined, [...path, key]) : [],
    ),
  ];
}

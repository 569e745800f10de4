// jsonc-parser's own `modify` reflows the lines around an edit and deletes comments beside a removal.
// These edits use its syntax tree, and touch no character of what stays.
import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  type Node,
  parseTree,
} from "jsonc-parser/lib/esm/main.js";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Rewrites `text`, whose value at `path` is `from`, to hold `to`. A list can lose items, and gain some at its end. */
export function patchJson(text: string, from: unknown, to: unknown, path: JSONPath = []): string {
  if (isDeepStrictEqual(from, to)) return text;
  let result = text;
  if (Array.isArray(from) && Array.isArray(to)) {
    let kept = 0;
    for (const item of from) {
      if (isDeepStrictEqual(item, to[kept])) kept++;
      else result = remove(result, nodeAt(result, [...path, kept]));
    }
    for (const item of to.slice(kept)) result = append(result, nodeAt(result, path), "", item);
  } else if (isObject(from) && isObject(to)) {
    for (const key of Object.keys({ ...from, ...to })) {
      if (!(key in from)) result = append(result, nodeAt(result, path), `${JSON.stringify(key)}: `, to[key]);
      else if (!(key in to)) result = remove(result, nodeAt(result, [...path, key]));
      else result = patchJson(result, from[key], to[key], [...path, key]);
    }
  } else {
    const node = nodeAt(text, path);
    result = splice(text, node.offset, endOf(node), JSON.stringify(to));
  }
  return result;
}

function nodeAt(text: string, path: JSONPath): Node {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, path);
  if (node === undefined) throw new Error(`there is no ${path.join(".")}`);
  return node;
}

function append(text: string, list: Node, key: string, value: unknown): string {
  const last = list.children?.at(-1);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const close = endOf(list) - 1;
  const end = startOfSpace(text, close);
  const outer = newline + indentAt(text, list.offset);
  const isOneLine = last !== undefined && !text.slice(list.offset, close).includes("\n");
  const inner = outer + step;
  const item = isOneLine
    ? ` ${key}${JSON.stringify(value)}`
    : inner + key + JSON.stringify(value, null, step).replaceAll("\n", inner);
  if (last === undefined) return splice(text, end, end, close === list.offset + 1 ? item + outer : item);
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${item},`);
  return splice(splice(text, end, end, item), endOf(last), endOf(last), ",");
}

function remove(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const start = startOfSpace(text, node.offset);
  const own = commaAfter(text, node);
  if (own !== undefined) return splice(splice(text, own, own + 1), start, endOf(node));
  const rest = splice(text, start, endOf(node));
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = previous && commaAfter(text, previous);
  if (comma !== undefined) return splice(rest, comma, comma + 1);
  const [before, after] = [rest.slice(0, start), rest.slice(start)];
  return /[[{]$/.test(before) ? before + after.replace(/^\r?\n[ \t]*(?=[\]}])/, "") : rest;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const endOf = (node: Node): number => node.offset + node.length;

const startOfSpace = (text: string, end: number): number => text.slice(0, end).trimEnd().length;

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

const splice = (text: string, start: number, end: number, insert: string = ""): string =>
  text.slice(0, start) + insert + text.slice(end);

// A footprint is a proposal's `files_referenced`. An agent wrote it, so an entry may be a path, a
// folder, an absolute path, a pattern, or a path with a line number or symbol after it.
import { posix } from "node:path";

/** Every path is within the whole tree. */
const WHOLE_TREE = ".";

/** The entries as paths from the top of the tree, or undefined if the value is not a list of text. */
export function readFootprint(value: unknown, roots: readonly string[]): string[] | undefined {
  const entries = value ?? [];
  if (!Array.isArray(entries)) return undefined;
  if (!entries.every((entry) => typeof entry === "string" && !entry.includes("\0"))) return undefined;
  if (entries.length === 0) return [WHOLE_TREE];
  const spaced: string[] = entries.flatMap((entry) => [entry, entry.trim()]);
  return [...new Set(spaced.map((entry) => fromTop(entry, roots)))];
}

// A path that cannot be placed in the tree might be any part of it.
function fromTop(entry: string, roots: readonly string[]): string {
  const path = posix.normalize(entry);
  const root = roots.find((candidate) => path.startsWith(`${candidate}/`));
  const relative = root === undefined ? path : path.slice(root.length + 1);
  return /^(\/|~\/|\.\.(\/|$)|$)/.test(relative) ? WHOLE_TREE : relative.replace(/\/$/, "");
}

/** Whether a change to `path` reaches `entry`. A link or a submodule reaches what lies through it. */
export function reaches(path: string, entry: string): boolean {
  return entry === WHOLE_TREE || `${path}/`.startsWith(`${entry}/`) || entry.startsWith(`${path}/`);
}

/** The entry, then each shorter path that it could be with a note after it, such as `:12` or `::name`. */
export function readingsOf(entry: string): string[] {
  const cuts = [...entry.matchAll(/(?<=[^:/])(?::|#| \()/g)].map(({ index }) => entry.slice(0, index));
  return [entry, ...cuts.reverse()];
}

/** The paths that an entry could hold among quotes, commas or other words. */
export function wordsOf(entry: string): string[] {
  const words = entry.replaceAll("\\", "/").split(/[\s,;:#`'"()]+/);
  const unquoted = entry.replace(/^[`'"]|[`'"]$/g, "");
  const paths = words.map((word) => posix.normalize(word).replace(/^\/|[./]+$/g, ""));
  return [...new Set([unquoted, ...paths])].filter(Boolean);
}

/** Whether `word` could be `path` or its folder, in another case or as seen from another folder. */
export function resembles(path: string, word: string): boolean {
  const [inPath, inWord] = [fold(path), fold(word)];
  return inPath.includes(inWord) || inWord.endsWith(inPath);
}

function fold(name: string): string {
  return `/${name.normalize().toLowerCase()}/`;
}

export function isPattern(entry: string): boolean {
  return /[*?[{]/.test(entry);
}

/** Pathspecs for everything that a pattern could mean. Git has no braces, so they match anything. */
export function patternPathspecs(pattern: string): string[] {
  const widened = pattern.replace(/\{.*\}/s, "*");
  // Plain pathspecs let `*` cross folders; only glob ones let `**/` match no folder at all.
  return [`:(top)${widened}`, `:(top)${widened}/*`, `:(top,glob)${widened}`, `:(top,glob)${widened}/**`];
}

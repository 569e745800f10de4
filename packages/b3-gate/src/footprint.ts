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
  return [...new Set(entries.map((entry) => fromTop(entry, roots)))];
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

/** The entry less a note such as `:12`, `#L12`, `::name` or ` (new)`, which can hold no second path. */
export function withoutNote(entry: string): string {
  return (
    entry.match(/^([^:#]+)(?:[:#][\w:#-]+(?:,[\d,-]+)?|::[\w:.]+(?:\(\)|\[[\w-]*\])?| \(\w+\))$/)?.[1] ??
    entry
  );
}

export function isPattern(entry: string): boolean {
  return /[*?[{]/.test(entry);
}

/** Pathspecs for all that a pattern could mean. Git has no braces, and brackets may be literal, so both match anything. */
export function patternPathspecs(pattern: string): string[] {
  const widened = pattern.replace(/[{[].*[}\]]/s, "*");
  // Plain pathspecs let `*` cross folders; only glob ones let `**/` match no folder at all.
  return [`:(top)${widened}`, `:(top)${widened}/*`, `:(top,glob)${widened}`, `:(top,glob)${widened}/**`];
}

/**
 * Pathspecs for what a fix may not touch. Drift reads a vague entry widely, to be safe. Here that would
 * be permission, so an entry allows only what it spells, and one that names no place allows nothing.
 */
export function pathspecsOutside(footprint: readonly string[]): string[] {
  const allowed = footprint
    .flatMap((entry) => [entry, withoutNote(entry)])
    .filter((path) => path !== WHOLE_TREE);
  return [
    ":(top)",
    ...allowed.map((path) => `:(top,exclude,${/[*?]/.test(path) ? "glob" : "literal"})${path}`),
  ];
}

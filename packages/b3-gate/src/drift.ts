// What main has changed within a proposal's footprint.
import { changedPaths } from "@watchbill/shared/git/commits";
import { gitList } from "@watchbill/shared/git/run";
import { ellipsize } from "@watchbill/shared/text";
import { patternPathspecs, reaches } from "./footprint.ts";
import { place, resembles, type Tree } from "./placement.ts";
import { isPlainFile } from "./store/worktree.ts";

const LINK_MODE = "120000";

/** Main in one repository, as the proposal saw it and as it is. */
export interface Span {
  cwd: string;
  then: string;
  now: string;
}

/** The changed paths that the footprint covers, or an entry that could cover any. */
export async function touchedPaths(
  span: Span,
  footprint: readonly string[],
  worktree: string,
): Promise<string[]> {
  const changed = span.then === span.now ? [] : await changedPaths(span.cwd, span.then, span.now);
  const reaching = (entries: readonly string[]): string[] =>
    changed.filter((path) => entries.some((entry) => reaches(path, entry)));
  const literal = reaching(footprint);
  if (changed.length === 0 || literal.length > 0) return literal;

  // Most entries are files of the worktree, which need no more of git.
  const unclear = footprint.filter(
    (entry) => !isPlainFile(worktree, entry) || changed.some((path) => resembles(path, entry)),
  );
  if (unclear.length === 0) return [];

  const tree = await readTree(span, worktree, changed);
  for (const entry of unclear) {
    const covered = await place(entry, tree);
    if (covered === undefined) return [`${JSON.stringify(ellipsize(entry, 200))} could lead to any file`];
    const touched = reaching(covered);
    if (touched.length > 0) return touched;
  }
  return [];
}

/** `changed` supplies the files that main has deleted. */
async function readTree(
  { cwd, then, now }: Span,
  worktree: string,
  changed: readonly string[],
): Promise<Tree> {
  const listings = await Promise.all([
    gitList(cwd, ["ls-tree", "-r", "-z", "--full-tree", now]),
    gitList(worktree, ["ls-files", "--stage", "-z"]),
  ]);
  const rows = listings.flat();
  const pathOf = (row: string): string => row.slice(row.indexOf("\t") + 1);
  return {
    files: [...new Set([...rows.map(pathOf), ...changed])],
    links: rows.filter((row) => row.startsWith(LINK_MODE)).map(pathOf),
    matching: async (pattern: string): Promise<string[]> => {
      const pathspecs = patternPathspecs(pattern);
      const found = await Promise.all([
        changedPaths(cwd, then, now, pathspecs),
        gitList(worktree, ["ls-files", "-z", "--", ...pathspecs]),
      ]);
      return found.flat();
    },
  };
}

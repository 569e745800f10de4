// What main has changed within a proposal's footprint.
import { changedPaths } from "@watchbill/shared/git/commits";
import { gitList } from "@watchbill/shared/git/run";
import { isPattern, patternPathspecs, reaches, readingsOf, resembles, wordsOf } from "./footprint.ts";

/** Main in one repository, as the proposal saw it and as it is. */
export interface Span {
  cwd: string;
  then: string;
  now: string;
}

export async function touchedPaths(
  { cwd, then, now }: Span,
  footprint: readonly string[],
): Promise<string[]> {
  const changed = then === now ? [] : await changedPaths(cwd, then, now);
  const reaching = (entries: readonly string[]): string[] =>
    changed.filter((path) => entries.some((entry) => reaches(path, entry)));
  const literal = reaching(footprint);
  if (changed.length === 0 || literal.length > 0) return literal;

  const lookalikes = (entry: string): string[] =>
    wordsOf(entry).filter((word) => changed.some((path) => resembles(path, word)));
  const unclear = footprint.filter(
    (entry) => isPattern(entry) || readingsOf(entry).length > 1 || lookalikes(entry).length > 0,
  );
  if (unclear.length === 0) return [];

  // A name that is in the tree means that file alone. Any other is read in every way that it could be.
  const present = await namesIn(cwd, now, [...unclear.flatMap(readingsOf), ...unclear.flatMap(lookalikes)]);
  const absent = unclear.filter((entry) => !present.has(entry));
  const guesses = absent.flatMap(readingsOf);
  const patterns = guesses.filter((guess) => isPattern(guess) && !present.has(guess));
  const matched =
    patterns.length > 0 ? await changedPaths(cwd, then, now, patterns.flatMap(patternPathspecs)) : [];

  const words = absent.flatMap(lookalikes);
  const tasksOwn = await namesIn(cwd, "HEAD", words);
  const unplaced = words.filter((word) => !present.has(word) && !tasksOwn.has(word));
  const similar = changed.filter((path) => unplaced.some((word) => resembles(path, word)));
  return [...new Set([...reaching([...guesses, ...words]), ...matched, ...similar])];
}

/** Holds each of `names` that is a file or folder in the commit. */
async function namesIn(cwd: string, commit: string, names: readonly string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const literally = names.map((name) => `:(top,literal)${name}`);
  return new Set(await gitList(cwd, ["ls-tree", "-t", "-z", "--name-only", commit, "--", ...literally]));
}

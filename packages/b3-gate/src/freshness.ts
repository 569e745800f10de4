// Whether the repository is still as it was when the proposal was written.
import { resolve } from "node:path";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { type Checkout, findCheckout, listPaths, uncommittedWork } from "@watchbill/shared/git/checkout";
import { changedPaths, findMainBranch, isObjectId, resolveCommitId } from "@watchbill/shared/git/commits";
import { gitList } from "@watchbill/shared/git/run";
import type { JsonObject } from "@watchbill/shared/json";
import { isPattern, patternPathspecs, reaches, readFootprint, readingsOf } from "./footprint.ts";
import type { Policy } from "./policy.ts";
import { abort, drift, type Ruling } from "./verdict.ts";

export interface Site {
  worktree: string;
  projectRoot: string;
  policy: Policy;
}

/** Undefined only if git has shown that nothing relevant has changed. */
export async function findStaleness(proposal: JsonObject, site: Site): Promise<Ruling | undefined> {
  const { head_sha: headSha, main_sha: mainSha } = proposal;
  if (typeof headSha !== "string" || headSha === "" || !isObjectId(mainSha)) {
    return drift("no sha anchor: the proposal needs the head_sha and main_sha that `b3-gate anchor` prints");
  }
  const objection = await inspectWorktree(site.worktree, headSha).catch(messageOf);
  if (objection !== undefined) return abort(objection);
  const roots = [site.worktree, site.projectRoot].flatMap((root) => [canonicalPath(root), resolve(root)]);
  const footprint = readFootprint(proposal.files_referenced, roots);
  if (footprint === undefined) return abort("files_referenced is not a list of paths");
  if (site.policy.fault !== undefined) return abort(`the main branch is unknown, as ${site.policy.fault}`);
  try {
    const touched = await touchedSince(mainSha, footprint, site);
    return touched.length > 0 ? drift(`main has changed in the footprint: ${listPaths(touched)}`) : undefined;
  } catch (error) {
    return drift(`the footprint cannot be compared: ${messageOf(error)}`);
  }
}

/** A folder inside a checkout is refused: it may be all that is left of a removed worktree. */
export async function openWorktree(folder: string): Promise<Checkout> {
  const checkout = await findCheckout(folder === "" ? folder : canonicalPath(folder));
  if (checkout.root === canonicalPath(folder)) return checkout;
  throw new WatchbillError(
    "not_a_worktree",
    `${folder} is not a worktree root, but a folder in ${checkout.root}`,
  );
}

export async function mainTip(worktree: string, named: string | undefined): Promise<string> {
  const { ref, tip } = await findMainBranch(worktree, named);
  if (tip !== undefined) return tip;
  throw new WatchbillError("no_main_branch", `${ref} does not exist; name the branch with --main-branch`);
}

async function inspectWorktree(folder: string, headSha: string): Promise<string | undefined> {
  const checkout = await openWorktree(folder);
  if (checkout.head !== headSha) return `HEAD has moved: it is ${checkout.head}, not the proposal's head_sha`;
  const work = await uncommittedWork(checkout);
  return work && `the worktree has ${work}`;
}

async function touchedSince(mainSha: string, footprint: readonly string[], site: Site): Promise<string[]> {
  const cwd = canonicalPath(site.worktree);
  const [then, now] = await Promise.all([
    resolveCommitId(cwd, mainSha),
    mainTip(cwd, site.policy.mainBranch),
  ]);
  if (then === undefined) throw new Error(`main_sha ${mainSha} is not a commit in this repository`);
  const changed = then === now ? [] : await changedPaths(cwd, then, now);
  const reaching = (entries: readonly string[]): string[] =>
    changed.filter((path) => entries.some((entry) => reaches(path, entry)));

  const literal = reaching(footprint);
  const unclear = footprint.filter((entry) => isPattern(entry) || readingsOf(entry).length > 1);
  if (changed.length === 0 || literal.length > 0 || unclear.length === 0) return literal;

  // A name that is in the tree means that file alone. Any other is read in every way that it could be.
  const literally = unclear.flatMap(readingsOf).map((name) => `:(top,literal)${name}`);
  const present = new Set(
    await gitList(cwd, ["ls-tree", "-t", "-z", "--name-only", now, "--", ...literally]),
  );
  const guesses = unclear.filter((entry) => !present.has(entry)).flatMap(readingsOf);
  const patterns = guesses.filter((guess) => isPattern(guess) && !present.has(guess));
  const matched =
    patterns.length > 0 ? await changedPaths(cwd, then, now, patterns.flatMap(patternPathspecs)) : [];
  return [...new Set([...reaching(guesses), ...matched])];
}

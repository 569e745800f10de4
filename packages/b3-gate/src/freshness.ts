// Whether the repository is still as it was when the proposal was written.
import { resolve } from "node:path";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import {
  type Checkout,
  findCheckout,
  listPaths,
  uncommittedWork,
  unwatchedFiles,
} from "@watchbill/shared/git/checkout";
import { findMainBranch, isObjectId, resolveCommitId } from "@watchbill/shared/git/commits";
import type { JsonObject } from "@watchbill/shared/json";
import { gitFolderOf } from "@watchbill/shared/project/root";
import { type Span, touchedPaths } from "./drift.ts";
import { readFootprint } from "./footprint.ts";
import type { Policy } from "./policy.ts";
import { abort, drift, type Ruling } from "./ruling.ts";
import { clonedFrom } from "./store/project.ts";

export interface Site {
  worktree: string;
  projectRoot: string;
  policy: Policy;
}

export const NO_ANCHOR =
  "no sha anchor: the proposal needs the head_sha and main_sha that `b3-gate anchor` prints";

/** Undefined only if git has shown that nothing relevant has changed. */
export async function findStaleness(proposal: JsonObject, site: Site): Promise<Ruling | undefined> {
  const { head_sha: headSha, main_sha: mainSha } = proposal;
  if (typeof headSha !== "string" || headSha === "" || !isObjectId(mainSha)) return drift(NO_ANCHOR);
  const checkout = await unchangedWorktree(site.worktree, headSha).catch(messageOf);
  if (typeof checkout === "string") return abort(checkout);
  return findDrift(mainSha, footprintOf(proposal, site), checkout, site);
}

export function footprintOf(proposal: JsonObject, site: Site): string[] | undefined {
  const roots = [site.worktree, site.projectRoot].flatMap((root) => [canonicalPath(root), resolve(root)]);
  return readFootprint(proposal.files_referenced, roots);
}

/** Undefined only if git has shown that main is unchanged within the footprint since `mainSha`. */
export async function findDrift(
  mainSha: string,
  footprint: readonly string[] | undefined,
  checkout: Checkout,
  site: Site,
): Promise<Ruling | undefined> {
  if (footprint === undefined) return abort("files_referenced is not a list of paths");
  if (site.policy.fault !== undefined) return abort(`the main branch is unknown, as ${site.policy.fault}`);
  try {
    const spans = await mainsSince(mainSha, checkout, site);
    const touched = (
      await Promise.all(spans.map((span) => touchedPaths(span, footprint, checkout.root)))
    ).flat();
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

/** Throws unless the worktree is as it was investigated. */
async function unchangedWorktree(folder: string, headSha: string): Promise<Checkout> {
  const checkout = await openWorktree(folder);
  if (checkout.head !== headSha) {
    throw new Error(`HEAD has moved: it is ${checkout.head}, not the proposal's head_sha`);
  }
  await requireCommitted(checkout);
  return checkout;
}

/** Throws unless the worktree's files are those of its HEAD. */
export async function requireCommitted(checkout: Checkout): Promise<void> {
  const [work, unwatched] = await Promise.all([uncommittedWork(checkout), unwatchedFiles(checkout.root)]);
  if (work !== undefined) throw new Error(`the worktree has ${work}`);
  if (unwatched.length > 0) {
    throw new Error(
      `assume-unchanged or skip-worktree may hide uncommitted changes: ${listPaths(unwatched)}`,
    );
  }
}

/** The worktree's main. In a clone of the project that stands still, so the project's counts too. */
async function mainsSince(
  mainSha: string,
  checkout: Checkout,
  { projectRoot, policy }: Site,
): Promise<Span[]> {
  const [then, now] = await Promise.all([
    resolveCommitId(checkout.root, mainSha),
    mainTip(checkout.root, policy.mainBranch),
  ]);
  if (then === undefined) throw new Error(`main_sha ${mainSha} is not a commit in this repository`);
  const own = { cwd: checkout.root, then, now };
  const project = gitFolderOf(projectRoot);
  const isApart = project !== undefined && !`${checkout.gitDir}/`.startsWith(`${project}/`);
  if (!isApart) return [own];
  if ((await resolveCommitId(projectRoot, then)) === undefined) {
    if (clonedFrom(checkout.root) === undefined) return [own];
    throw new Error(`main_sha ${mainSha} is a commit of the clone, and not of ${projectRoot}`);
  }
  return [own, { cwd: projectRoot, then, now: await mainTip(projectRoot, policy.mainBranch) }];
}

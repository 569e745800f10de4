// The worktrees that have main checked out, whose files must follow it.
import {
  type Checkout,
  findCheckout,
  listPaths,
  uncommittedWork,
  unwatchedFiles,
} from "@watchbill/shared/git/checkout";
import { changedPaths } from "@watchbill/shared/git/commits";
import { git, gitList, tryGit } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { HOUR } from "@watchbill/shared/time";
import { listWorktrees, type Repository } from "./repository.ts";
import { refusal } from "./request.ts";
import { isBeingRebased, isOnDisk, untrackedInTheWay } from "./store/obstacles.ts";

export type Move = Pick<RecoveryJournal, "ref" | "from" | "to" | "kind">;

export async function checkoutsOf(ref: string, { projectRoot, commonDir }: Repository): Promise<Checkout[]> {
  const folders = (await listWorktrees(projectRoot))
    .filter(({ attributes }) => attributes.includes(`branch ${ref}`))
    // Where the repository is kept apart from its checkout, git lists the repository.
    .map(({ folder }) => (folder === commonDir ? projectRoot : folder));
  return Promise.all(folders.map((folder) => checkoutOn(ref, folder)));
}

// The list can be out of date, and syncing a checkout of another branch would corrupt it.
async function checkoutOn(ref: string, folder: string): Promise<Checkout> {
  if (!isOnDisk(folder, ".git")) {
    const advice = "run `git worktree repair` where it is now, or `git worktree prune` if it is gone";
    throw refusal(`the worktree that holds ${ref} is no longer at ${folder}; ${advice}`);
  }
  const { stdout } = await tryGit(folder, ["symbolic-ref", "--quiet", "HEAD"]);
  if (stdout.trim() === ref) return findCheckout(folder);
  throw refusal(`cannot find the worktree that holds ${ref}: it is not ${folder}`);
}

/** Throws unless every checkout of `ref` can follow it to `target` with nothing lost. */
export async function requireMovable(
  ref: string,
  target: string,
  repository: Repository,
  isUndo: boolean = false,
): Promise<void> {
  if (isBeingRebased(repository.commonDir, ref)) {
    throw refusal(`${ref} is being rebased; finish or abort that first`);
  }
  for (const checkout of await checkoutsOf(ref, repository)) {
    // A checkout that never followed is left as it is, with whatever stopped it.
    if (!isUndo || !(await hasFilesOf(checkout.root, target))) await requireClean(checkout, target);
  }
}

async function requireClean(checkout: Checkout, target: string): Promise<void> {
  const { root, gitDir, head } = checkout;
  if (isOnDisk(gitDir, "index.lock")) {
    throw refusal(`${gitDir}/index.lock exists: wait for the git that is using it, or remove it if none is`);
  }
  const work = await uncommittedWork(checkout);
  if (work !== undefined) throw refusal(`${root} has ${work}; stash the work or move it to a branch first`);
  await requireNothingInTheWay(root, head, target);
}

async function requireNothingInTheWay(root: string, from: string, to: string): Promise<void> {
  const changed = new Set(await changedPaths(root, from, to));
  const tracked = new Set(await gitList(root, ["ls-files", "-z"]));
  const written = (await gitList(root, ["ls-tree", "-r", "-z", to]))
    .map((entry) => ({ path: entry.slice(entry.indexOf("\t") + 1), isSubmodule: entry.startsWith("160000") }))
    .filter(({ path }) => changed.has(path));
  const doomed = new Set(written.flatMap((entry) => untrackedInTheWay(root, entry, tracked)));
  if (doomed.size > 0) {
    throw refusal(`untracked files in ${root} would be overwritten; move them: ${listPaths([...doomed])}`);
  }
  const unwatched = (await unwatchedFiles(root)).filter((path) => changed.has(path));
  if (unwatched.length > 0) {
    throw refusal(
      `assume-unchanged or skip-worktree may be hiding edits in ${root}: ${listPaths(unwatched)}`,
    );
  }
}

/** Whether the checkout's index is that commit's, so that a sync to it has nothing to do. */
async function hasFilesOf(root: string, commit: string): Promise<boolean> {
  const args = ["diff-index", "--cached", "--quiet", "--ignore-submodules=none", commit, "--"];
  return (await tryGit(root, args)).failure === undefined;
}

/**
 * Brings a checkout's files from one commit to the other. Unlike a reset, a two-way merge stops at
 * any edit made since the checks, and does nothing to a checkout that has already followed.
 */
export async function sync({ root }: Checkout, { from, to }: Move): Promise<void> {
  if (await hasFilesOf(root, to)) return;
  await requireNothingInTheWay(root, from, to);
  // A file that was only touched would look edited. Any real trouble is reported by the merge.
  await tryGit(root, ["update-index", "-q", "--refresh"], { timeout: HOUR });
  await git(root, ["read-tree", "-u", "-m", "--no-recurse-submodules", from, to], { timeout: HOUR });
}

// Everything that can refuse a move without changing anything.
import { findMainBranch, isObjectId, resolveCommit, resolveCommitId } from "@watchbill/shared/git/commits";
import { git, tryGit } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { checkoutsOf, hasFilesOf, type Move, requireClean } from "./checkouts.ts";
import { type Guard, guardOf } from "./guard.ts";
import { loadGitSettings, type Request, refusal } from "./request.ts";
import { isBeingRebased } from "./store/obstacles.ts";

export interface Plan {
  move: Move;
  guard: Guard | undefined;
  /** Where main was when the plan was made. */
  tip: string;
  /** The move that this one takes back, if a checkout has yet to follow that. */
  undoes: RecoveryJournal | undefined;
}

export async function planMove(request: Request, undoes?: RecoveryJournal): Promise<Plan> {
  const { projectRoot: cwd, targetSha, expectedMain } = request;
  const settings = await loadGitSettings(request);
  const guard = guardOf(settings, cwd);

  const to = await resolveTarget(request);
  if (!isObjectId(expectedMain)) {
    throw refusal(
      `--expected-main must be a commit id in hex: a name such as ${expectedMain} moves with main`,
    );
  }
  const from = await resolveCommitId(cwd, expectedMain);
  if (from === undefined) throw refusal(`--expected-main ${expectedMain} is not a commit in ${cwd}`);
  if (!request.allowNonAncestor && (await git(cwd, ["rev-list", "-1", `${from}..${to}`, "--"])) !== "") {
    throw refusal(
      `${targetSha} is not an ancestor of ${expectedMain}; pass --allow-non-ancestor if you mean it`,
    );
  }

  const { ref: named, tip } = await findMainBranch(cwd, request.mainBranch ?? settings?.main_branch);
  if (tip === undefined) throw refusal(`${named} does not exist; name the branch with --main-branch`);
  // Where main is another name for a branch, that branch is what moves and what a worktree holds.
  const ref = (await tryGit(cwd, ["symbolic-ref", "--quiet", named])).stdout.trim() || named;
  if (isBeingRebased(request.commonDir, ref))
    throw refusal(`${ref} is being rebased; finish or abort that first`);
  for (const checkout of await checkoutsOf(ref, request)) {
    // A checkout that never followed is left as it is, with whatever stopped it.
    if (undoes === undefined || !(await hasFilesOf(checkout.root, to))) await requireClean(checkout, to);
  }
  return { move: { ref, from, to }, guard, tip, undoes };
}

async function resolveTarget({ targetSha, viewpoints }: Request): Promise<string> {
  const [commit, ...others] = await Promise.all(viewpoints.map((folder) => resolveCommit(folder, targetSha)));
  if (commit === undefined) throw refusal(`--target-sha ${targetSha} is not a commit in ${viewpoints[0]}`);
  if (others.every((other) => other === commit)) return commit;
  throw refusal(`--target-sha ${targetSha} is not one commit in ${viewpoints.join(" and ")}; give its id`);
}

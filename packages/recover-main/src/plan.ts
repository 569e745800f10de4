// Everything that can refuse a move without changing anything.
import {
  findMainBranch,
  isInHistory,
  isObjectId,
  resolveCommit,
  resolveCommitId,
} from "@watchbill/shared/git/commits";
import { tryGit } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { type Move, requireMovable } from "./checkouts.ts";
import { type Guard, guardOf } from "./guard.ts";
import { loadGitSettings, type Request, refusal } from "./request.ts";

export interface Plan {
  arguments: RecoveryJournal["arguments"];
  move: Move;
  guard?: Guard;
  /** Where main was when the plan was made. */
  tip: string;
  /** The move that this one takes back, if a checkout has yet to follow that. */
  undoes?: RecoveryJournal;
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
  if (!request.allowNonAncestor && !(await isInHistory(cwd, to, from))) {
    throw refusal(
      `${targetSha} is not an ancestor of ${expectedMain}; pass --allow-non-ancestor if you mean it`,
    );
  }

  const { ref, tip } = await findBranchToMove(cwd, request.mainBranch ?? settings?.main_branch);
  await requireMovable(ref, to, request, undoes !== undefined);
  return { arguments: [targetSha, expectedMain], move: { ref, from, to }, guard, tip, undoes };
}

export async function findBranchToMove(cwd: string, name?: string): Promise<{ ref: string; tip: string }> {
  const { ref, tip } = await findMainBranch(cwd, name);
  if (tip === undefined) throw refusal(`${ref} does not exist; name the branch with --main-branch`);
  // Where main is another name for a branch, that branch is what moves and what a worktree holds.
  return { ref: (await tryGit(cwd, ["symbolic-ref", "--quiet", ref])).stdout.trim() || ref, tip };
}

async function resolveTarget({ targetSha, viewpoints }: Request): Promise<string> {
  const [commit, ...others] = await Promise.all(viewpoints.map((folder) => resolveCommit(folder, targetSha)));
  if (commit === undefined) throw refusal(`--target-sha ${targetSha} is not a commit in ${viewpoints[0]}`);
  if (others.every((other) => other === commit)) return commit;
  throw refusal(`--target-sha ${targetSha} is not one commit in ${viewpoints.join(" and ")}; give its id`);
}

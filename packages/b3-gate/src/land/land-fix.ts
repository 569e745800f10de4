import { requireMovable } from "@watchbill/recover-main/checkouts";
import { settleLeftover } from "@watchbill/recover-main/leftover";
import { findBranchToMove } from "@watchbill/recover-main/plan";
import type { Repository } from "@watchbill/recover-main/repository";
import { refusal } from "@watchbill/recover-main/request";
import { exclusively } from "@watchbill/recover-main/store/journal";
import { attemptMove } from "@watchbill/recover-main/swap";
import type { Checkout } from "@watchbill/shared/git/checkout";
import { isObjectId } from "@watchbill/shared/git/commits";
import { ageOf, whyAgeIsDoubtful } from "../age.ts";
import { type Candidate, whyIneligible } from "../eligibility.ts";
import { findDrift, footprintOf, NO_ANCHOR, requireCommitted, type Site } from "../freshness.ts";
import { type LaunchKey, wasLaunched } from "../ledger.ts";
import type { Landing } from "../store/landings.ts";
import { readState } from "../store/state.ts";
import { fetchFix, requireNewCommits, requireWithinFootprint } from "./commits.ts";
import { chargeSlot, requireSlot, requireState } from "./slot.ts";
import { addTrialWorktree, merge, verify } from "./trial.ts";

export interface LandRequest extends Candidate, Site, Repository {
  launch: LaunchKey;
  checkout: Checkout;
  verifyCommand: string;
  clock: () => number;
}

/** Throws why the fix did not land, or what went wrong after it had. The caller settles the slot. */
export async function landFix(request: LandRequest, signal: AbortSignal): Promise<void> {
  const { proposal, launch, checkout, projectRoot, policy, clock } = request;
  const { head_sha: anchor, main_sha: mainSha } = proposal;
  const state = requireState(readState(projectRoot));
  if (!wasLaunched(state.launches, launch)) {
    throw refusal("no launch is recorded for this proposal; run `b3-gate record-launch` first");
  }
  // `record-launch` does not judge the proposal.
  const objection =
    whyIneligible(request, undefined) ?? whyAgeIsDoubtful(ageOf(proposal.investigated_at, clock()));
  if (objection !== undefined) throw refusal(objection);
  if (!isObjectId(anchor) || !isObjectId(mainSha)) throw refusal(NO_ANCHOR);
  await requireCommitted(checkout);

  // Main is read before it is judged, so the swap fails if what was judged is newer.
  const { ref, tip } = await findBranchToMove(projectRoot, policy.mainBranch);
  const commits = { anchor, fix: checkout.head, tip };
  await fetchFix(checkout, projectRoot);
  await requireNewCommits(commits, projectRoot);
  const footprint = footprintOf(proposal, request);
  const drift = await findDrift(mainSha, footprint, checkout, request);
  if (drift !== undefined) throw refusal(`${drift.verdict}: ${drift.reason}`);
  requireSlot(state, policy.cap, clock());

  const folder = await addTrialWorktree(projectRoot, tip);
  const sha = await merge(folder, commits.fix, `Merge the fix for task ${launch.task_id}`);
  await requireWithinFootprint(commits, sha, footprint ?? [], projectRoot);
  // Checked again at the move. Asking now spares a verification that could not land.
  await requireMovable(ref, sha, request);
  await verify(folder, request.verifyCommand, signal);

  const landing = { launch, fix: commits.fix, ref, sha, at: clock() };
  await exclusively(request.commonDir, () => chargeAndMove(landing, tip, request, signal));
}

/** An unattended fix gets no bypass, so a hook that guards main still has its say. */
async function chargeAndMove(
  landing: Landing,
  tip: string,
  request: LandRequest,
  signal: AbortSignal,
): Promise<void> {
  const { ref, sha } = landing;
  await settleLeftover(request, signal);
  await requireMovable(ref, sha, request);
  await chargeSlot(landing, request.policy.cap, request);
  const move = { ref, from: tip, to: sha, kind: "land" } as const;
  const { lostTo, faults } = await attemptMove({ arguments: [sha, tip], move, tip }, request, signal);
  if (lostTo !== undefined) throw refusal(`main moved to ${lostTo} during the verification; run this again`);
  if (faults.length > 0) throw refusal(faults.join("; "));
}

// A landing's slot is charged before main moves, so no kill can exceed the cap, and given back if main stays.
import type { Repository } from "@watchbill/recover-main/repository";
import { refusal } from "@watchbill/recover-main/request";
import { isInHistory, resolveCommitId } from "@watchbill/shared/git/commits";
import type { GateState } from "@watchbill/shared/schemas/gate-state";
import { LAUNCH_MEMORY, slotsLeft, withCharge, withoutCharge } from "../ledger.ts";
import { type Landing, readLandings, writeLandings } from "../store/landings.ts";
import { type StoredState, updateState } from "../store/state.ts";

export function requireState({ state, fault }: StoredState): GateState {
  if (state === undefined) throw refusal(fault);
  return state;
}

export function requireSlot(state: GateState, cap: number, now: number): void {
  if (slotsLeft(state, cap, now) === 0) throw refusal("cap exceeded");
}

export function chargeSlot(
  pending: Landing,
  cap: number,
  { projectRoot, commonDir }: Repository,
): Promise<void> {
  return updateState(projectRoot, (stored, save) => {
    const state = requireState(stored);
    requireSlot(state, cap, pending.at);
    writeLandings(commonDir, { ...readLandings(commonDir), pending });
    save(withCharge(state, pending.launch.task_id, pending.at));
  });
}

/** Ends the pending landing, whichever run began it: it has landed, or its slot is given back. */
export async function settleSlot({ projectRoot, commonDir }: Repository): Promise<void> {
  const { landed, pending } = readLandings(commonDir);
  if (pending === undefined) return;
  const hasLanded = await isOnMain(pending, projectRoot);
  await updateState(projectRoot, (stored, save) => {
    if (!hasLanded) save(withoutCharge(requireState(stored), pending.launch.task_id, pending.at));
  });
  const recent = landed.filter(({ at }) => at > pending.at - LAUNCH_MEMORY);
  writeLandings(commonDir, { landed: hasLanded ? [...recent, pending] : recent });
}

export async function isOnMain({ sha, ref }: Landing, cwd: string): Promise<boolean> {
  // Git may have pruned a merge that never landed.
  return (await resolveCommitId(cwd, sha)) !== undefined && isInHistory(cwd, sha, ref);
}

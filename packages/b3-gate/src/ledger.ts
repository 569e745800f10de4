// The rules of the state file: one launch a proposal, and a cap on merges in any 24 hours.
import type { JsonObject } from "@watchbill/shared/json";
import type { GateState } from "@watchbill/shared/schemas/gate-state";
import { normaliseTaskId } from "@watchbill/shared/tasks-db";
import { DAY, formatTimestamp } from "@watchbill/shared/time";
import { zonedInstant } from "./age.ts";

export const LAUNCH_MEMORY: number = 30 * DAY;

export type LaunchKey = Record<"task_id" | "head_sha" | "investigated_at", string>;

/** The key of a stored launch, or of a proposal given its `task_id`. */
export function launchKey({ task_id, head_sha, investigated_at }: JsonObject): LaunchKey {
  return { task_id: storedId(task_id), head_sha: asText(head_sha), investigated_at: asText(investigated_at) };
}

export function wasLaunched(launches: readonly JsonObject[], key: LaunchKey): boolean {
  const sought = JSON.stringify(launchKey(key));
  return launches.some((launch) => JSON.stringify(launchKey(launch)) === sought);
}

/** The state with this launch recorded, or undefined if it is a repeat. */
export function withLaunch(state: GateState, key: LaunchKey, now: number): GateState | undefined {
  const kept = laterThan(state.launches, "recorded_at", now - LAUNCH_MEMORY);
  if (wasLaunched(kept, key)) return undefined;
  return { ...state, launches: [...kept, { ...key, recorded_at: formatTimestamp(now) }] };
}

export function slotsLeft(state: GateState, cap: number, now: number): number {
  return Math.max(0, cap - laterThan(state.charges, "charged_at", now - DAY).length);
}

export function withCharge(state: GateState, taskId: string, now: number): GateState {
  const charge = { task_id: storedId(taskId), charged_at: formatTimestamp(now) };
  return { ...state, charges: [...laterThan(state.charges, "charged_at", now - DAY), charge] };
}

/** The state less the charge that `withCharge` made with these arguments, if it has that. */
export function withoutCharge(state: GateState, taskId: string, now: number): GateState {
  const index = state.charges.findLastIndex(
    (charge) => charge.task_id === storedId(taskId) && charge.charged_at === formatTimestamp(now),
  );
  return { ...state, charges: state.charges.filter((_, at) => at !== index) };
}

function laterThan(entries: readonly JsonObject[], field: string, cutoff: number): JsonObject[] {
  return entries.filter((entry) => (zonedInstant(entry[field]) ?? cutoff) > cutoff);
}

function storedId(taskId: unknown): string {
  return normaliseTaskId(asText(taskId)) ?? asText(taskId);
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "");
}

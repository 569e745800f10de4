// Works out which queue an old, unstamped decision came from. In doubt, the answer is "unknown".
import { type Decision, UNKNOWN_QUEUE } from "@watchbill/shared/schemas/decision";

export const REASONS = [
  "unique-hit",
  "tiebreak-recon",
  "tiebreak-orch",
  "no-escalation-id",
  "no-holders",
  "ambiguous-uncorroborated",
] as const;

export interface Provenance {
  stamp: string;
  reason: (typeof REASONS)[number];
}

export interface Tiebreaks {
  reconQueue: string | undefined;
  /** The orchestrator's queue in the decision's own project. */
  orchQueue: string | undefined;
}

export function needsStamp(decision: Decision): boolean {
  return decision.state === "open" && decision.escalations_dir.trim() === "";
}

/** `holders` are the queues that have a record with the decision's escalation id. */
export function inferQueue(
  { escalation_id, session_id }: Decision,
  holders: readonly string[],
  { reconQueue, orchQueue }: Tiebreaks,
): Provenance {
  const [first, second] = holders;
  if (!escalation_id) return { stamp: UNKNOWN_QUEUE, reason: "no-escalation-id" };
  if (first === undefined) return { stamp: UNKNOWN_QUEUE, reason: "no-holders" };
  if (second === undefined) return { stamp: first, reason: "unique-hit" };
  // The reconciliation watcher filed without a session id, and a project's watcher with its lease name.
  if (session_id === null && reconQueue && holders.includes(reconQueue)) {
    return { stamp: reconQueue, reason: "tiebreak-recon" };
  }
  if (session_id?.startsWith("watcher-") && orchQueue && holders.includes(orchQueue)) {
    return { stamp: orchQueue, reason: "tiebreak-orch" };
  }
  return { stamp: UNKNOWN_QUEUE, reason: "ambiguous-uncorroborated" };
}

import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { higherSeverity } from "@watchbill/shared/severity";

/** What a park changes in a decision that is already on record: the caller's wording, and a risen severity. */
export function refreshed(
  decision: Decision,
  escalation: Escalation,
  text: string = decision.text,
): Partial<Decision> | undefined {
  const severity = higherSeverity(decision.severity, escalation.severity);
  const isCurrent = text === decision.text && severity === decision.severity;
  return decision.state !== "open" || isCurrent ? undefined : { text, severity };
}

/**
 * The triage note that a park leaves, or undefined if it must not stamp. A stamp's time says how fresh
 * its note is, so there is never a second one, and another's is renewed only to add something to it.
 */
export function parkNote(
  { triaged_at, triage_note }: Escalation,
  decisionId: string,
  reason?: string,
): string | undefined {
  if (triage_note.split("\n").some((line) => line.trimEnd().endsWith(markerOf(decisionId)))) return undefined;
  if (triaged_at !== null && reason === undefined) return undefined;
  return [triage_note, parkLine(decisionId, reason)].filter(Boolean).join("\n");
}

export function parkLine(decisionId: string, reason: string = "waiting for a person"): string {
  return `PARK: ${reason} ${markerOf(decisionId)}`;
}

function markerOf(decisionId: string): string {
  return `| decision: ${decisionId}`;
}

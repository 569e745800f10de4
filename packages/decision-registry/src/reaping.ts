import type { ClosedState, Decision } from "@watchbill/shared/schemas/decision";
import type { Spelling } from "./registry.ts";

/** A folded project and the canonical path of a queue. */
export interface Scope {
  project: string;
  queue: string;
}

/**
 * The escalation in the scope's queue whose close also closes this decision, if there is one. A
 * record with no stamp goes by its project alone; one stamped unknown is left for a person.
 */
export function awaitedEscalation(decision: Decision, scope: Scope, spell: Spelling): string | undefined {
  if (decision.state !== "open" || spell.project(decision.project) !== scope.project) return undefined;
  const stamp = spell.queue(decision.escalations_dir);
  return ((stamp === "" || stamp === scope.queue) && decision.escalation_id) || undefined;
}

/** The state that an escalation's status gives its decision. Any other status closes nothing. */
export function stateAfter(status: string | undefined): ClosedState | undefined {
  if (status === "resolved") return "answered";
  return status === "dismissed" ? "dropped" : undefined;
}

// The last step of a ruling: its decision, closed with the evidence.
import {
  closeDecision,
  type Registry,
  recordQuestion,
  scanDecisions,
  syncDecisions,
} from "@watchbill/decision-registry/legacy";
import { codeOf, WatchbillError } from "@watchbill/shared/errors";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { closingState } from "./rulings.ts";
import { evidenceOf } from "./wording.ts";

export function findDecision(id: string, registry: Registry): Decision | undefined {
  return scanDecisions(registry.root).decisions.find(({ decision }) => decision.id === id)?.decision;
}

/** The ruling's decision. An escalation that has none gets one, so that every ruling is on the register. */
export async function decisionOf({ subject }: Ruling, now: number, registry: Registry): Promise<Decision> {
  const known = subject.decision_id === null ? undefined : findDecision(subject.decision_id, registry);
  if (known) return known;
  if (subject.escalation_id === null || subject.queue_dir === null) {
    throw new WatchbillError("no_record", `decision ${subject.decision_id} has no readable record`);
  }
  const question = {
    project: subject.project,
    text: subject.question,
    escalationsDir: subject.queue_dir,
    escalationId: subject.escalation_id,
    taskId: subject.task_id ?? undefined,
    severity: subject.severity,
  };
  return (await recordQuestion(question, now, registry)).decision;
}

/** How a decision was closed, if it was by anyone but this ruling. */
export function rivalClose(decision: Decision, ruling: Ruling): string | undefined {
  const { id, state, closing_evidence } = decision;
  if (state === "open" || closing_evidence === evidenceOf(ruling)) return undefined;
  return `decision ${id} was already ${state}: ${closing_evidence || "no evidence was given"}`;
}

/** Returns whether it wrote, and the rival's close where one came first. */
export async function closeWithEvidence(
  decision: Decision,
  ruling: Ruling,
  now: number,
  registry: Registry,
): Promise<{ wrote: boolean; rival?: string }> {
  if (decision.closing_evidence !== "") {
    syncDecisions(registry.root);
    return { wrote: false, rival: rivalClose(decision, ruling) };
  }
  const { id, project, escalations_dir: escalationsDir } = decision;
  // A reaper that saw our close has already set the state. The evidence is still ours to add.
  const isReaped = decision.state !== "open";
  const state = isReaped ? decision.state : closingState(ruling);
  try {
    await closeDecision({ id, project, escalationsDir, state, evidence: evidenceOf(ruling) }, now, registry);
    return { wrote: true };
  } catch (error) {
    const wasOvertaken = ["has_evidence", "already_closed"].includes(codeOf(error) ?? "");
    const current = wasOvertaken ? findDecision(id, registry) : undefined;
    if (current === undefined) throw error;
    return closeWithEvidence(current, ruling, now, registry);
  }
}

// The last step of a ruling: its decision, closed with the evidence. A record that has no decision gets one,
// so that every ruling is on the register.
import { findDecision, type Question, type Registry, recordQuestions } from "@watchbill/decision-registry";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { Job } from "./model.ts";
import { closingState, evidenceOf, leavesOpen } from "./rulings.ts";
import type { WordingCheck } from "./wording-check.ts";

export async function closeDecisions(
  registry: Registry,
  all: readonly Job[],
  check: WordingCheck,
): Promise<void> {
  const jobs = all.filter(({ linked }) => linked?.queue.kind !== "prompts");
  const questions = await Promise.all(jobs.map((job) => questionOf(registry, job, check)));
  const results = await recordQuestions(registry, questions);
  for (const [index, job] of jobs.entries()) {
    const { ruling, linked, notices } = job;
    const result = results[index];
    if (result?.status !== "fulfilled") {
      job.error = result?.reason;
      continue;
    }
    const other = otherClose(result.value.decision, ruling);
    if (linked && leavesOpen(ruling)) notices.push("parked, so the record and its decision stay open");
    else if (other) notices.push(other);
    if (linked === undefined && ruling.subject.escalation_id !== null) {
      notices.push(`${ruling.subject.escalation_id} was not found, so only the decision was closed`);
    }
  }
}

async function questionOf(registry: Registry, job: Job, check: WordingCheck): Promise<Question> {
  const { ruling, linked } = job;
  const { project, question, queue_dir, escalation_id, decision_id, task_id, severity } = ruling.subject;
  const evidence = evidenceOf(ruling);
  // An unreadable decision fails the write below, for this ruling alone.
  const known =
    decision_id === null ? undefined : await findDecision(registry, decision_id).catch(() => undefined);
  const review = async (decision: Decision): Promise<void> => {
    if (decision.closing_evidence === evidence) return;
    // With no record, the decision is itself the question, and this is its lock.
    if (linked === undefined) await check(job);
    if (decision.closing_evidence === "") job.wrote = true;
  };
  return {
    key: known?.key ?? (linked ? undefined : registry.decisions.keyOf(job.id)),
    project,
    text: question,
    escalationsDir: queue_dir ?? "",
    escalationId: linked && (escalation_id ?? undefined),
    taskId: task_id ?? undefined,
    severity,
    closing:
      linked && leavesOpen(ruling)
        ? undefined
        : { state: closingState(ruling), evidence, replaces: ruling.replaces, review },
  };
}

/** How a decision was closed, if it was by anything but this ruling. */
export function otherClose({ id, state, closing_evidence }: Decision, ruling: Ruling): string | undefined {
  if (state === "open" || closing_evidence === evidenceOf(ruling)) return undefined;
  return `decision ${id} was already ${state}: ${closing_evidence || "no evidence was given"}`;
}

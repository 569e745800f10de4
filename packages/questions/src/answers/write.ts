// Carries out rulings that are on record in the ledger: first the records, then their decisions. Each step
// recognises its own work, so it can be run again from any point.
import { findDecision, type Question, type Registry, recordQuestions } from "@watchbill/decision-registry";
import { applyRulings } from "@watchbill/escalations/operations/apply-ruling";
import { NO_TASK } from "@watchbill/escalations/rules/filing";
import { storedWording } from "@watchbill/escalations/wording";
import { WatchbillError } from "@watchbill/shared/errors";
import { indexBy } from "@watchbill/shared/index-by";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Context, Queue } from "@watchbill/storage";
import type { Gathered } from "../gather/model.ts";
import { isDueAtServer, notWritten, tooLate } from "./failures.ts";
import type { AnswerResult, Job, RecordedRuling, Reviewer } from "./model.ts";
import { memoryPayloads, taskPayloads } from "./payloads.ts";
import { amend, wakeWatcher } from "./reconciliation.ts";
import { inBatches, stillPending } from "./related.ts";
import {
  choicesOf,
  closeOf,
  closingState,
  evidenceOf,
  leavesOpen,
  markerChanges,
  otherClose,
  resolutionOf,
} from "./rulings.ts";
import { type WordingCheck, wordingCheck } from "./wording-check.ts";

/** Gives one result for each ruling, in order. What goes wrong with one does not stop the others. */
export async function writeRulings(
  context: Context,
  gathered: Gathered,
  rulings: readonly RecordedRuling[],
): Promise<AnswerResult[]> {
  const jobs = rulings.map((recorded): Job => ({ ...recorded, wrote: false, notices: [] }));
  for (const batch of jobs.length > 1 ? inBatches(jobs) : [jobs]) {
    for (const [id, ofQueue] of indexBy(batch, ({ ruling: { subject } }) =>
      subject.queue_dir ? [subject.queue_dir] : [],
    )) {
      await runStep(ofQueue, async (live) => {
        const queue = gathered.queues.get(id)?.queue ?? (await context.storage.queues.at(id));
        await closeRecords(context, queue, live, reviewer(context, queue, wordingCheck(gathered, live)));
      });
    }
  }
  await runStep(jobs, (live) => closeDecisions(gathered.registry, live, wordingCheck(gathered, live)));
  // Last, so that the watcher finds the decision answered and does not park it again.
  for (const job of jobs) if (job.ruling.subject.reconciliation) await runStep([job], () => wakeWatcher(job));
  return jobs.map((job) => resultOf(job, jobs, gathered));
}

/** Takes a step for the jobs that nothing has stopped. If the step itself throws, that stops them all. */
async function runStep(jobs: readonly Job[], step: (live: Job[]) => Promise<void>): Promise<void> {
  const live = jobs.filter(({ error }) => error === undefined);
  try {
    if (live.length > 0) await step(live);
  } catch (error) {
    for (const job of live) job.error ??= error;
  }
}

async function closeRecords(
  context: Context,
  queue: Queue,
  jobs: readonly Job[],
  review: Reviewer,
): Promise<void> {
  const { records, unreadable } = await queue.getMany(
    jobs.flatMap(({ ruling }) => ruling.subject.escalation_id ?? []),
  );
  const due: Job[] = [];
  for (const job of jobs) {
    const { escalation_id: id, decision_id, reconciliation } = job.ruling.subject;
    if (id === null) continue;
    const [record, fault] = [records.get(id), unreadable.get(id)];
    if (record === undefined) {
      if (fault) job.error = new WatchbillError("unreadable", fault.reason);
      // A decision can do without its record.
      else if (job.id !== decision_id)
        job.error = new WatchbillError("not_found", `${id} is no longer in ${queue.id}`);
      continue;
    }
    job.linked = { queue, record };
    if (job.ruling.replaces || reconciliation) {
      const write = job.ruling.replaces ? (await import("./change.ts")).replaceAnswer : amend;
      await runStep([job], () => write(context, queue, job, review));
    } else if (!queue.orchestrated || isDueAtServer(job, record)) due.push(job);
  }
  if (due.length === 0) return;

  // A record that is closed already goes too, since that finishes a cascade that was cut short.
  const requests = due.map((job) => ({
    ...closeOf(job.ruling),
    review: (record: Escalation) => review(job, record),
  }));
  const results = await applyRulings(context, queue, requests);
  for (const [index, job] of due.entries()) {
    const result = results[index];
    if (result?.status !== "fulfilled") job.error = result?.reason;
    else if (result.value.applied) job.wrote = true;
    else job.error = tooLate(job, result.value);
  }
}

function reviewer({ now }: Context, queue: Queue, check: WordingCheck): Reviewer {
  return async (job, record) => {
    const { ruling } = job;
    const pin = pinOf(record);
    if (pin) {
      throw new WatchbillError(
        "declared_pin_refused",
        `${record.id} is pinned by ${pin.owner}: ${pin.evidence}`,
      );
    }
    const wording = storedWording(await check(job, { queue, record }));
    const { note, by: answered_by, surface, answered_at } = ruling;
    const given = { choices: choicesOf(ruling), note, resolution: resolutionOf(ruling) };
    return {
      changes: markerChanges(record, ruling, now()),
      answer: { wording, ...given, answered_by, surface, answered_at },
    };
  };
}

/** A record that has no decision gets one, so that every ruling is on the register. */
async function closeDecisions(registry: Registry, all: readonly Job[], check: WordingCheck): Promise<void> {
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

function resultOf(job: Job, jobs: readonly Job[], { queues }: Gathered): AnswerResult {
  const { number, id, ruling, linked, error, wrote, notices } = job;
  const { question, plain, earlier_ruling } = ruling.subject;
  if (error !== undefined) return notWritten({ number, id, question }, error);
  if (earlier_ruling) notices.push(`the task update supersedes an earlier ruling: ${earlier_ruling}`);
  const index = linked && queues.get(linked.queue.id);
  const mayHaveTwins = index && (index.hasClusters || linked.record.task_id !== NO_TASK);
  return {
    number,
    id,
    question,
    status: wrote ? "applied" : "already_applied",
    message: resolutionOf(ruling),
    twins: mayHaveTwins ? stillPending(linked.record, index, jobs) : [],
    notices,
    payloads:
      plain || ruling.kind === "carve_out" ? [] : [...taskPayloads(ruling), ...memoryPayloads(ruling)],
  };
}

export function succeeded({ status }: AnswerResult): boolean {
  return status === "applied" || status === "already_applied";
}

/** All else that a person should hear of a result. */
export function remarksOn({ status, notices, twins }: AnswerResult): string[] {
  return [
    ...notices,
    ...(twins.length === 0 ? [] : [`Still pending, on the same subject: ${twins.join(", ")}`]),
    ...(status === "failed" ? ["Your answer is on record, and `prepare-sitting apply` will finish it."] : []),
  ];
}

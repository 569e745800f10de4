// Gets rulings to the records of one queue.

import type { Review } from "@watchbill/escalations/operations/apply-ruling";
import { applyRulings } from "@watchbill/escalations/operations/apply-ruling";
import { carriesRuling } from "@watchbill/escalations/rules/ruling";
import { storedWording } from "@watchbill/escalations/wording";
import { WatchbillError } from "@watchbill/shared/errors";
import { pinOf } from "@watchbill/shared/keep-open";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";
import { holdsRuling, rulingAsAmendments } from "./amendments.ts";
import { needsAction } from "./decide.ts";
import { appendMarkers } from "./markers.ts";
import { type Job, runStep } from "./model.ts";
import { choicesOf, closeOf, lastRulingOn, PREPARER, resolutionOf } from "./rulings.ts";
import type { WordingCheck } from "./wording-check.ts";

/** Called under the record's lock. It throws to refuse the ruling, or says what to store along with it. */
export type Reviewer = (job: Job, record: Escalation) => Promise<Required<Review>>;

export async function deliver(
  context: Context,
  queue: Queue | undefined,
  jobs: readonly Job[],
  check: WordingCheck,
): Promise<void> {
  if (queue === undefined) return;
  const review: Reviewer = async (job, record) => {
    const { ruling } = job;
    const pin = pinOf(record);
    if (pin)
      throw new WatchbillError(
        "declared_pin_refused",
        `${record.id} is pinned by ${pin.owner}: ${pin.evidence}`,
      );
    const wording = storedWording(await check(job, { queue, record }));
    const { note, by: answered_by, surface, answered_at } = ruling;
    const given = { choices: choicesOf(ruling), note, resolution: resolutionOf(ruling) };
    return {
      changes: withMarkers(record, ruling.markers, context.now()),
      answer: { wording, ...given, answered_by, surface, answered_at },
    };
  };

  const linked = await linkRecords(queue, jobs);
  const isAmendment = (job: Job): boolean => job.ruling.subject.reconciliation;
  for (const job of linked.filter((one) => one.ruling.replaces || isAmendment(one))) {
    const write = job.ruling.replaces ? (await import("./change.ts")).replaceAnswer : amend;
    await runStep([job], () => write(context, queue, job, review));
  }
  await close(
    context,
    queue,
    linked.filter((job) => !job.ruling.replaces && !isAmendment(job)),
    review,
  );
}

/** Finds each ruling's record. A decision can do without one. */
async function linkRecords(queue: Queue, jobs: readonly Job[]): Promise<Job[]> {
  const { records, unreadable } = await queue.getMany(
    jobs.flatMap(({ ruling }) => ruling.subject.escalation_id ?? []),
  );
  for (const job of jobs) {
    const { escalation_id: id, decision_id } = job.ruling.subject;
    if (id === null) continue;
    const [record, fault] = [records.get(id), unreadable.get(id)];
    if (record) job.linked = { queue, record };
    else if (fault) job.error = new WatchbillError("unreadable", fault.reason);
    else if (job.id !== decision_id)
      job.error = new WatchbillError("not_found", `${id} is no longer in ${queue.id}`);
  }
  return jobs.filter((job) => job.linked !== undefined);
}

async function close(context: Context, queue: Queue, jobs: readonly Job[], review: Reviewer): Promise<void> {
  const due = jobs.filter((job) => {
    const record = job.linked?.record;
    // Closing our own files again finishes a cascade that was cut short. A server is asked only once.
    if (!queue.orchestrated || record === undefined) return true;
    if (!isPending(record) || carriesRuling(record, closeOf(job.ruling))) job.error = tooLate(job, record);
    else if (job.ruling.action !== null) return true;
    else job.error = Object.assign(new Error(), needsAction(job.number, job.ruling));
    return false;
  });
  if (due.length === 0) return;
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

/** Why a ruling changed nothing. Undefined if that is because an earlier run had delivered it. */
function tooLate({ ruling }: Job, record: Escalation): WatchbillError | undefined {
  const { id, status, resolved_by, resolution } = record;
  if (carriesRuling(record, closeOf(ruling))) return undefined;
  if (isPending(record))
    return new WatchbillError("already_parked", `${id} is parked already: ${resolution}`);
  const by = resolved_by ?? "someone else";
  return new WatchbillError(
    "closed_elsewhere",
    `${id} was already ${status} by ${by}: ${resolution ?? "no text"}`,
  );
}

function amend(context: Context, queue: Queue, job: Job, review: Reviewer): Promise<void> {
  const { ruling } = job;
  const id = ruling.subject.escalation_id ?? "";
  return queue.write({ records: [id] }, async (writer) => {
    const record = (await writer.load([id])).get(id);
    if (record === undefined) throw new WatchbillError("not_found", `${id} is no longer in ${queue.id}`);
    if (holdsRuling(record, ruling)) return;
    if (!isPending(record)) throw tooLate(job, record);
    if (ruling.surface !== "" && lastRulingOn(record) !== ruling.subject.last_ruling) {
      throw new WatchbillError("closed_elsewhere", `${id} has just been answered by someone else`);
    }
    const { changes } = await review(job, record);
    // A watcher passes over a record that was not updated after it was triaged.
    const amended = rulingAsAmendments(record, ruling, context.now() + 1);
    await writer.update(new Map([[id, { ...changes, ...amended }]]));
    job.wrote = true;
  });
}

function withMarkers(record: Escalation, markers: readonly string[], now: number): Partial<Escalation> {
  const triage_note = appendMarkers(record.triage_note, markers);
  if (triage_note === record.triage_note) return {};
  return { triage_note, triaged_by: record.triaged_by ?? PREPARER, triaged_at: formatTimestamp(now) };
}

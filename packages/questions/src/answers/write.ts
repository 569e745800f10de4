// Carries out rulings that are on record in the ledger: first the records, then their decisions. Each step
// recognises its own work, so it can be run again from any point.
import { excludeList, removeExclusions } from "@watchbill/escalations/exclusions";
import { relatedPending } from "@watchbill/escalations/rules/related";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import type { Gathered } from "../gather/gather.ts";
import { indexBy } from "../keys.ts";
import type { Sources } from "../model.ts";
import { memberFirst } from "./decide.ts";
import { closeDecisions } from "./decisions.ts";
import { deliver } from "./deliver.ts";
import { type AnswerResult, failure, type Job, type RecordedRuling, runStep, succeeded } from "./model.ts";
import { memoryPayloads, taskPayloads } from "./payloads.ts";
import { leavesOpen, resolutionOf } from "./rulings.ts";
import { wordingCheck } from "./wording-check.ts";

export interface Written {
  results: AnswerResult[];
  /** Marks them as applied in the ledger. Call it once they are told: until then, a new run tells them again. */
  settle: () => Promise<void>;
}

/** Errors that a retry would only meet again. After any other, the answer stays on record. */
const FINAL_ERRORS = new Map<string | undefined, AnswerResult["status"]>([
  ...["needs_action", "changed"].map((code) => [code, "ask_back"] as const),
  ...["closed_elsewhere", "not_found"].map((code) => [code, "closed_elsewhere"] as const),
  ...[
    ...["declared_pin_refused", "park_on_info", "already_parked", "level_forbidden"],
    ...["illegal_transition", "collected", "refused"],
  ].map((code) => [code, "refused"] as const),
]);

const WATCHED_LEVELS = [undefined, 0, 1, 2];

/** What goes wrong with one ruling does not stop the others. */
export async function writeRulings(
  context: Context,
  sources: Sources,
  gathered: Gathered,
  rulings: readonly RecordedRuling[],
): Promise<Written> {
  const jobs = rulings.map((recorded): Job => ({ ...recorded, wrote: false, notices: [] }));
  for (const batch of inBatches(jobs)) {
    for (const job of batch) holdBackForMember(job, jobs);
    for (const [queueId, ofQueue] of indexBy(batch, ({ ruling }) => [ruling.subject.queue_dir ?? ""])) {
      await runStep(ofQueue, async (live) => {
        const queue = gathered.queues.get(queueId)?.queue;
        await deliver(
          context,
          queue ?? (queueId ? await context.storage.queues.at(queueId) : undefined),
          live,
          wordingCheck(gathered, live),
        );
      });
    }
  }
  await runStep(jobs, (live) => closeDecisions(gathered.registry, live, wordingCheck(gathered, live)));
  // Last, so that the watcher finds the decision answered and does not park it again.
  for (const job of jobs) if (job.ruling.subject.reconciliation) await runStep([job], () => wakeWatcher(job));

  const results = new Map(jobs.map((job) => [job, resultOf(job, stillPending(job, jobs, gathered))]));
  return { results: [...results.values()], settle: () => settle(context, sources, results) };
}

/**
 * A cluster goes after its members, or it would close one that has an answer of its own. A second ruling on
 * one record goes after the first.
 */
function inBatches(jobs: readonly Job[]): Job[][] {
  const records = new Set<string>();
  const isAlone = ({ id, ruling: { subject } }: Job): boolean => {
    const record = `${subject.queue_dir} ${subject.escalation_id ?? id}`;
    return subject.members.length > 0 || records.size === records.add(record).size;
  };
  const alone = jobs.filter(isAlone);
  const size = ({ ruling }: Job): number => ruling.subject.members.length;
  const inOrder = alone.toSorted((left, right) => size(left) - size(right));
  return [jobs.filter((job) => !alone.includes(job)), ...inOrder.map((job) => [job])];
}

/** A cluster shares the fate of a member whose own answer failed, or must be given again. */
function holdBackForMember(cluster: Job, jobs: readonly Job[]): void {
  const { queue_dir, members } = cluster.ruling.subject;
  const member = jobs.find(
    ({ ruling: { subject }, error }) =>
      error !== undefined &&
      ["failed", "ask_back"].includes(statusAfter(error)) &&
      subject.queue_dir === queue_dir &&
      members.includes(subject.escalation_id ?? ""),
  );
  if (member) cluster.error = Object.assign(new Error(), memberFirst(member.number), { cause: member.error });
}

function statusAfter(error: unknown): AnswerResult["status"] {
  const cause = codeOf(error) === "member_first" ? (error as Error).cause : undefined;
  return cause === undefined ? (FINAL_ERRORS.get(codeOf(error)) ?? "failed") : statusAfter(cause);
}

async function wakeWatcher(job: Job): Promise<void> {
  if (job.linked === undefined) return;
  const { queue, record } = job.linked;
  job.notices.unshift("the ruling is an amendment; the reconciliation watcher will close the record");
  for (const level of WATCHED_LEVELS) {
    if (await removeExclusions(excludeList(queue, level), [record.id])) job.wrote = true;
  }
}

/** The records on the same task or member, less those that this call has closed. */
function stillPending({ linked }: Job, jobs: readonly Job[], { queues }: Gathered): string[] {
  if (linked === undefined) return [];
  const closes = ({ error, ruling }: Job, { id }: Pick<Escalation, "id">): boolean =>
    error === undefined &&
    !leavesOpen(ruling) &&
    !ruling.subject.reconciliation &&
    ruling.subject.queue_dir === linked.queue.id &&
    (ruling.subject.escalation_id === id || ruling.subject.members.includes(id));
  return relatedPending(linked.record, queues.get(linked.queue.id)?.pending ?? [])
    .filter((related) => !jobs.some((job) => closes(job, related)))
    .map(({ id }) => id);
}

function resultOf({ number, id, ruling, error, wrote, notices }: Job, twins: string[]): AnswerResult {
  const { question, plain, earlier_ruling } = ruling.subject;
  if (error !== undefined) {
    return failure(
      { number, id, question },
      { status: statusAfter(error), code: codeOf(error), message: messageOf(error) },
    );
  }
  return {
    number,
    id,
    question,
    status: wrote ? "applied" : "already_applied",
    message: resolutionOf(ruling),
    twins,
    notices: earlier_ruling
      ? [...notices, `the task update supersedes an earlier ruling: ${earlier_ruling}`]
      : notices,
    payloads:
      plain || ruling.kind === "carve_out" ? [] : [...taskPayloads(ruling), ...memoryPayloads(ruling)],
  };
}

async function settle(
  context: Context,
  sources: Sources,
  results: ReadonlyMap<Job, AnswerResult>,
): Promise<void> {
  const over = [...results].filter(
    ([{ ruling }, { status, code }]) =>
      ruling.applied_at === null && status !== "failed" && code !== "needs_action",
  );
  if (over.length === 0) return;
  const byNumber = new Map(over.map(([job, result]) => [job.number, { ...job, result }]));
  const applied_at = formatTimestamp(sources.now ?? context.now());
  const settled = (entry: LedgerEntry): LedgerEntry => {
    const job = byNumber.get(entry.number);
    if (job === undefined || job.id !== entry.key.at(-1)) return entry;
    const { ruling, result } = job;
    // Someone else may have answered since. Their answer stays, unless ours has closed the item.
    const isOurs = entry.answer?.answered_at === ruling.answered_at && entry.answer.turns === ruling.turns;
    if (!succeeded(result)) return isOurs ? { ...entry, answer: undefined } : entry;
    if (!isOurs && (leavesOpen(ruling) || entry.answer?.replaces)) return entry;
    return {
      ...entry,
      answer: { ...ruling, subject: { ...ruling.subject, preparation: undefined }, applied_at },
    };
  };
  const { ledgers } = context.storage;
  const name = ledgers.locate(sources.ledger);
  try {
    await ledgers.write(name, async (save) => {
      const ledger = await ledgers.read(name);
      if (ledger) await save({ ...ledger, entries: ledger.entries.map(settled) });
    });
  } catch (error) {
    context.warn(`the results stand, but the next apply will report them again: ${messageOf(error)}`);
  }
}

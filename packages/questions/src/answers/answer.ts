// Recording and applying answers. Every function here may be called at any time, from any process.
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import { registryOf } from "../gather/stores.ts";
import { ledgerPath, readLedger, saveLedger, withLedgerLock } from "../ledger/store.ts";
import type { Sources } from "../sources.ts";
import { carryOut, type Job } from "./carry-out.ts";
import { type Answer, type AnswerResult, succeeded } from "./model.ts";
import { inTurn, recordAnswers } from "./record.ts";
import { type AskBack, isResolved, memberFirst } from "./resolve.ts";
import { type Attempt, attemptOf } from "./tokens.ts";

/** Work that is done, but that the ledger still lists as waiting. */
export interface Application {
  results: AnswerResult[];
  /** Strikes it off. Call it once the results are told: until then, a new run would tell them again. */
  settle: () => Promise<void>;
}

/** Records and applies answers, and gives one result for each. */
export async function answerItems(sources: Sources, answers: readonly Answer[]): Promise<AnswerResult[]> {
  const { results, settle } = await answerAttempts(sources, answers.map(attemptOf));
  await settle();
  return results;
}

export function answerAttempts(
  sources: Sources,
  attempts: readonly Attempt[],
  action?: AnswerAction,
): Promise<Application> {
  return inTurn(async () => {
    const { verdicts } = await recordAnswers(sources, attempts, { action, applying: true });
    const application = await runJobs(sources, [...new Set(verdicts.filter(isResolved))]);
    const byNumber = new Map(application.results.map((result) => [result.number, result]));
    const results = verdicts.flatMap((verdict) =>
      isResolved(verdict) ? (byNumber.get(verdict.number) ?? []) : askedBack(verdict),
    );
    return { ...application, results };
  });
}

function askedBack({ attempt: { item, answer }, id, question, code, reason }: AskBack): AnswerResult {
  return {
    number: answer?.number ?? null,
    id,
    question,
    status: code === "done" ? "closed_elsewhere" : "ask_back",
    code,
    message: answer ? reason : `${reason}, not ${JSON.stringify(item)}`,
    twins: [],
    notices: [],
    payloads: [],
  };
}

/** Carries out rulings that are on record in the ledger. The caller has the turn. */
export async function runJobs(sources: Sources, jobs: readonly Job[]): Promise<Application> {
  const registry = registryOf(sources);
  const finished: [Job, AnswerResult][] = [];
  // A cluster goes after its members, or it would close one that has an answer of its own.
  const size = ({ ruling }: Job): number => ruling.subject.members.length;
  for (const job of jobs.toSorted((left, right) => size(left) - size(right))) {
    const result = heldBack(job, finished) ?? (await carryOut(job, sources.now ?? Date.now(), registry));
    finished.push([job, result]);
  }
  return {
    results: finished
      .map(([, result]) => result)
      .sort((left, right) => (left.number ?? 0) - (right.number ?? 0)),
    settle: () => settle(sources, finished),
  };
}

/** A cluster shares the fate of a member whose own answer failed, or must be given again. */
function heldBack(
  { number, id, ruling: { subject } }: Job,
  finished: readonly [Job, AnswerResult][],
): AnswerResult | undefined {
  const [, member] =
    finished.find(
      ([{ ruling }, { status }]) =>
        (status === "failed" || status === "ask_back") &&
        ruling.subject.queue_dir === subject.queue_dir &&
        subject.members.includes(ruling.subject.escalation_id ?? ""),
    ) ?? [];
  if (member === undefined) return undefined;
  const [code, message] = memberFirst(member.number);
  return { ...member, number, id, question: subject.question, code, message };
}

async function settle(sources: Sources, finished: readonly [Job, AnswerResult][]): Promise<void> {
  const over = finished.filter(
    ([job, { status, code }]) =>
      job.ruling.applied_at === null && status !== "failed" && code !== "needs_action",
  );
  if (over.length === 0) return;
  const byNumber = new Map(over.map((pair) => [pair[0].number, pair]));
  const applied_at = formatTimestamp(sources.now ?? Date.now());
  const path = ledgerPath(sources.ledger);
  try {
    await withLedgerLock(path, () => {
      const ledger = readLedger(path);
      if (ledger === undefined) return;
      const entries = ledger.entries.map((entry) => {
        const [job, result] = byNumber.get(entry.number) ?? [];
        // The entry may have been answered anew since our turn ended.
        if (!result || JSON.stringify(entry.answer?.markers) !== JSON.stringify(job?.ruling.markers))
          return entry;
        return {
          ...entry,
          answer: succeeded(result) && entry.answer ? { ...entry.answer, applied_at } : undefined,
        };
      });
      saveLedger(path, { ...ledger, entries });
    });
  } catch (error) {
    warn(`the results stand, but the next apply will report them again: ${messageOf(error)}`);
  }
}

// The one way in for a person's answers. It may be called at any time, from any process.

import { messageOf } from "@watchbill/shared/errors";
import { indexBy } from "@watchbill/shared/index-by";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { gather } from "../gather/gather.ts";
import { withHolds } from "../gather/holds.ts";
import { readLedger, withoutProvisional } from "../ledger/numbering.ts";
import { recordAskBack } from "../ledger/showings.ts";
import type { Project, Sources } from "../model.ts";
import { decide, isProblem } from "./decide.ts";
import { notTaken, unknownItem } from "./failures.ts";
import type { Answer, AnswerOptions, AnswerResult, Decided, RecordedRuling, Written } from "./model.ts";
import { holdBackClusters } from "./related.ts";
import { leavesOpen } from "./rulings.ts";
import { succeeded, writeRulings } from "./write.ts";

export interface Answered extends Written {
  decided: Decided[];
  projects: Project[];
}

/** Gives one result for each answer, in order. With `recordOnly`, an answer that is on record has none. */
export async function answerQuestions(
  context: Context,
  sources: Sources,
  answers: readonly Answer[],
  options: AnswerOptions,
): Promise<Answered> {
  const { ledgers } = context.storage;
  // A mistyped --ledger must leave no folder or lock behind.
  if (sources.ledger !== undefined) await readLedger(context, sources.ledger);

  const { gathered, decided } = await ledgers.write(ledgers.locate(sources.ledger), async (save) => {
    // Load the items that were named.
    const stored = await readLedger(context, sources.ledger);
    const gathered = await gather(context, sources, stored, keysOf(answers, stored));
    const named = namedEntries(gathered.ledger, answers);
    const entries = [...named.keys()];
    if (options.change) await (await import("./change.ts")).addClosedQuestions(gathered, entries);
    const questions = await withHolds(context, sources, gathered, entries);

    // Decide each item.
    const byNumber = new Map(questions.map((question) => [question.number, question]));
    const each = [...named].map(([entry, answers]): Decided => {
      const item = { entry, question: byNumber.get(entry.number), answers };
      return { ...item, outcome: decide(context, gathered, item, options) };
    });
    const decided = each.length > 1 ? holdBackClusters(each) : each;

    // Rulings go into the ledger before any other store, so that a later run can always finish them.
    await save(withoutProvisional(withOutcomes(gathered.ledger, decided, options, gathered.now), stored));
    return { gathered, decided };
  });

  // Write them. The ledger is not locked meanwhile, since an orchestrator's server may be slow.
  const rulings = decided.flatMap(({ entry: { number, key }, outcome }) =>
    isProblem(outcome) || options.recordOnly ? [] : { number, id: key.at(-1) ?? "", ruling: outcome },
  );
  const results = await writeRulings(context, gathered, rulings);
  const settle = (): Promise<void> => settleRulings(context, sources, rulings, results);
  return { results: inOrderOf(answers, decided, results), settle, decided, projects: gathered.projects };
}

/** Undefined if a number is not in the ledger, since it may be about to go to a new item. */
function keysOf(answers: readonly Answer[], ledger: Ledger | undefined): string[][] | undefined {
  const byNumber = new Map(ledger?.entries.map(({ number, key }) => [number, key]));
  const keys = answers.map(({ key, number = 0 }) => key ?? byNumber.get(number));
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

function namedEntries({ entries }: Ledger, answers: readonly Answer[]): Map<LedgerEntry, Answer[]> {
  const index = indexBy(answers, ({ key, number }) => [key ? keyText(key) : `${number}`]);
  return new Map(
    entries.flatMap((entry) => {
      const own = [`${entry.number}`, keyText(entry.key)].flatMap((name) => index.get(name) ?? []);
      return own.length > 0 ? [[entry, own]] : [];
    }),
  );
}

/** The ledger with the rulings on record, and each round of answering counted. */
function withOutcomes(
  ledger: Ledger,
  decided: readonly Decided[],
  { reader }: AnswerOptions,
  now: number,
): Ledger {
  const at = formatTimestamp(now);
  const outcomes = new Map(decided.map(({ entry, outcome }) => [entry, outcome]));
  const entries = ledger.entries.map((entry): LedgerEntry => {
    const outcome = outcomes.get(entry);
    if (outcome === undefined || outcome === entry.answer) return entry;
    if (!isProblem(outcome)) {
      const times = { first_answered_at: entry.first_answered_at ?? at, last_answered_at: at };
      return { ...entry, ...times, answer_rounds: outcome.turns, answer: outcome };
    }
    const doubted_at = outcome.code === "two_meanings" ? at : entry.doubted_at;
    return entry.state === "done" ? entry : { ...entry, answer_rounds: entry.answer_rounds + 1, doubted_at };
  });
  const changed = decided.flatMap(({ question, outcome }) =>
    question && isProblem(outcome) && outcome.code === "changed" ? [[question.number, question.shown]] : [],
  );
  if (reader === undefined || changed.length === 0) return { ...ledger, entries };
  return recordAskBack({ ...ledger, entries }, reader, Object.fromEntries(changed));
}

function inOrderOf(
  answers: readonly Answer[],
  decided: readonly Decided[],
  written: readonly AnswerResult[],
): AnswerResult[] {
  const byNumber = new Map(written.map((result) => [result.number, result]));
  const byAnswer = new Map(decided.flatMap((item) => item.answers.map((answer) => [answer, item])));
  return answers.flatMap((answer) => {
    const item = byAnswer.get(answer);
    const outcome = item?.outcome ?? unknownItem(answer);
    const number = item?.entry.number ?? answer.number ?? null;
    if (!isProblem(outcome)) return byNumber.get(number) ?? [];
    const id = (item?.entry.key ?? answer.key)?.at(-1) ?? "";
    const question = item?.question?.question ?? item?.entry.title ?? "";
    return notTaken({ number, id, question }, outcome);
  });
}

/** Marks rulings as applied in the ledger, or drops those that can never be. `results` are theirs, in order. */
export async function settleRulings(
  context: Context,
  sources: Sources,
  rulings: readonly RecordedRuling[],
  results: readonly AnswerResult[],
): Promise<void> {
  const over = new Map(
    rulings.flatMap((recorded, index) => {
      const result = results[index];
      const isOver = result && result.status !== "failed" && result.code !== "needs_action";
      return isOver && recorded.ruling.applied_at === null
        ? [[recorded.number, { ...recorded, result }]]
        : [];
    }),
  );
  if (over.size === 0) return;
  const applied_at = formatTimestamp(sources.now ?? context.now());
  const settled = (entry: LedgerEntry): LedgerEntry => {
    const job = over.get(entry.number);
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

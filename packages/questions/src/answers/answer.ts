// The one way in for a person's answers. It may be called at any time, from any process.

import type { Ledger, LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { gather } from "../gather/gather.ts";
import { withHolds } from "../gather/holds.ts";
import { indexBy } from "../keys.ts";
import { readLedger, withoutProvisional } from "../ledger/numbering.ts";
import { recordAskBack } from "../ledger/showings.ts";
import type { NumberedQuestion, Project, Sources } from "../model.ts";
import { decide, isProblem, memberFirst } from "./decide.ts";
import { type Answer, type AnswerOptions, type AnswerResult, failure, type Problem } from "./model.ts";
import { type Written, writeRulings } from "./write.ts";

/** What was decided about one item. */
export interface Decided {
  entry: LedgerEntry;
  /** Undefined if it is not open. */
  question: NumberedQuestion | undefined;
  answers: Answer[];
  outcome: Ruling | Problem;
}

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
    const decided = holdBackClusters(
      [...named].map(([entry, answers]) => {
        const item = { entry, question: byNumber.get(entry.number), answers };
        return { ...item, outcome: decide(context, gathered, item, options) };
      }),
    );

    // Rulings go into the ledger before any other store, so that a later run can always finish them.
    await save(withoutProvisional(withOutcomes(gathered.ledger, decided, options, gathered.now), stored));
    return { gathered, decided };
  });

  // Write them. The ledger is not locked meanwhile, since an orchestrator's server may be slow.
  const rulings = decided.flatMap(({ entry: { number, key }, outcome }) =>
    isProblem(outcome) || options.recordOnly ? [] : { number, id: key.at(-1) ?? "", ruling: outcome },
  );
  const { results, settle } = await writeRulings(context, sources, gathered, rulings);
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

/** A cluster would close a member whose own answer is being asked back. */
function holdBackClusters(decided: readonly Decided[]): Decided[] {
  const askedBack = decided.flatMap(({ question, outcome }) =>
    question && isProblem(outcome) && outcome.code !== "standing" ? question : [],
  );
  return decided.map((item) => {
    const member = askedBack.find(
      ({ queueDir, escalationId }) =>
        queueDir === item.question?.queueDir && item.question.members.includes(escalationId ?? ""),
    );
    return member && !isProblem(item.outcome) ? { ...item, outcome: memberFirst(member.number) } : item;
  });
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
    const status =
      outcome.code === "done" ? "closed_elsewhere" : outcome.code === "refused" ? "refused" : "ask_back";
    return failure({ number, id, question }, { ...outcome, status });
  });
}

export function unknownItem({ key, number, typed }: Answer): Problem {
  if (key) return { code: "done", message: "this question is no longer open, so this answer was not used" };
  if (number !== undefined)
    return { code: "unknown_item", message: "no question has this number; run `watchbill` to list them" };
  const message = `expected an item's number or a range, as in 3=A or 2-6=A, not ${JSON.stringify(typed?.item)}`;
  return { code: "not_a_number", message };
}

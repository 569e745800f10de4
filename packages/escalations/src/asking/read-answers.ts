// What was answered, and to which wording, whichever verb or program closed the record.
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import type { Context, Queue } from "@watchbill/storage";
import { answerTo } from "../answer.ts";
import { readPreparations } from "../prepared.ts";
import { isWithdrawn } from "../rules/withdrawal.ts";
import type { FiledQuestion } from "./find.ts";

export interface Answered extends FiledQuestion {
  answer: StoredAnswer;
}

interface Reading {
  answered: Answered;
  /** Set if no answer was stored, so that the wording must come from this record and its preparation. */
  ruled?: Escalation;
}

/** Reads closed questions afresh, with their answers. */
export async function readAnswers(
  context: Context,
  questions: readonly FiledQuestion[],
): Promise<Answered[]> {
  const readings = await Promise.all(questions.map(readAnswer));
  const unstored = readings.flatMap(({ answered, ruled }) => (ruled ? { answered, ruled } : []));
  const queues = new Map(unstored.map(({ answered: { queue } }) => [queue.id, queue]));
  for (const queue of queues.values()) {
    const ofQueue = unstored.filter(({ answered }) => answered.queue.id === queue.id);
    const records = ofQueue.map(({ ruled }) => ruled);
    const preparations = await readPreparations(context, queue, records);
    for (const [index, { answered, ruled }] of ofQueue.entries()) {
      answered.answer = answerTo(ruled, undefined, preparations[index]);
    }
  }
  return readings.map(({ answered }) => answered);
}

async function readAnswer(question: FiledQuestion): Promise<Reading> {
  const { queue } = question;
  const { id } = question.record;
  const [stored, asks, answers] = await Promise.all([
    queue.get(id),
    queue.getAsks([id]),
    queue.getAnswers([id]),
  ]);
  // One that has only its cluster's ruling is still stored as pending.
  const record =
    stored?.timestamp === question.record.timestamp && isClosed(stored) ? stored : question.record;
  const answer = answerTo(record, answers.get(id));
  const answered = { ...question, record, ask: question.ask && (asks.get(id) ?? question.ask), answer };
  if (answer === answers.get(id) || isWithdrawn(record)) return { answered };
  return { answered, ruled: await ruledRecord(queue, record) };
}

/** The record that the ruling was made on: for a member, its outermost cluster. */
async function ruledRecord(
  queue: Queue,
  record: Escalation,
  seen: readonly string[] = [],
): Promise<Escalation> {
  const id = record.resolved_by?.startsWith(CASCADE_PREFIX)
    ? record.resolved_by.slice(CASCADE_PREFIX.length)
    : "";
  const cluster = id === "" || seen.includes(id) ? undefined : (await queue.getMany([id])).records.get(id);
  return cluster?.resolution === record.resolution ? ruledRecord(queue, cluster, [...seen, id]) : record;
}

// What was answered, and to which wording, whichever verb or program closed the record.
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import type { Context, Queue } from "@watchbill/storage";
import { answerTo } from "../answer.ts";
import { readPreparation } from "../prepared.ts";
import { isWithdrawn } from "../rules/withdrawal.ts";
import type { FiledQuestion } from "./find.ts";

export interface Answered extends FiledQuestion {
  answer: StoredAnswer;
}

/** Reads closed questions afresh, with their answers. */
export function readAnswers(context: Context, questions: readonly FiledQuestion[]): Promise<Answered[]> {
  return Promise.all(
    questions.map(async (question) => {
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
      let answer = answerTo(record, answers.get(id));
      if (answer !== answers.get(id) && !isWithdrawn(record)) {
        const ruled = await ruledRecord(queue, record);
        answer = answerTo(ruled, undefined, await readPreparation(context, queue, ruled));
      }
      return { ...question, record, ask: question.ask && (asks.get(id) ?? question.ask), answer };
    }),
  );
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

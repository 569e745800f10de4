// Answers that nobody else will act on, because the session that asked has ended.
import { markCollected } from "@watchbill/escalations/asking/collect";
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { readQuestions } from "@watchbill/escalations/asking/find";
import { type Answered, readAnswers } from "@watchbill/escalations/asking/read-answers";
import { askerStatuses } from "@watchbill/escalations/asking/sessions";
import { takenAsks } from "@watchbill/escalations/asking/taken";
import { hasLowerTiers } from "@watchbill/escalations/queue-index";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Shift } from "./shift.ts";

export interface UndoneAnswers {
  /** The watcher's to carry out: those that it has taken, then those whose askers have ended. */
  abandoned: FiledQuestion[];
  /** Some are still their askers', and a session can end without any write. */
  mayGrow: boolean;
}

export async function undoneAnswers(
  { context, queue }: Shift,
  pending: readonly Escalation[],
): Promise<UndoneAnswers> {
  if (hasLowerTiers(queue)) return { abandoned: [], mayGrow: false };
  const asks = (await Promise.all([takenAsks(context, queue), queue.openAsks()])).flat();
  // The unreadable ones are reported with the queue's other records.
  const { questions } = await readQuestions({ ...context, warn: () => {} }, queue, asks, pending);
  const answered = questions.flatMap(({ ask, ...rest }) =>
    ask && rest.record.status === "resolved" ? { ...rest, ask } : [],
  );
  const statuses = await askerStatuses(
    context,
    answered.map(({ ask }) => ask),
  );
  const abandoned = answered.filter(({ ask }, index) => ask.collected !== null || statuses[index]?.hasEnded);
  return {
    abandoned,
    mayGrow: answered.some((one) => one.ask.asker.session !== null && !abandoned.includes(one)),
  };
}

/** Makes an answer the watcher's, and only then reads it. Undefined if its asker came back first. */
export async function takeAnswer(
  { context, queue, role }: Shift,
  question: FiledQuestion,
): Promise<Answered | undefined> {
  const { collected } = await markCollected(context, queue, question.record.id, { as: "watcher", by: role });
  return collected?.as === "watcher" ? (await readAnswers(context, [question]))[0] : undefined;
}

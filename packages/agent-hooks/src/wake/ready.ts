// Waiting, for an idle session, until it has an answer to fetch.
import { callerQueues, type FiledQuestion, ownQuestions } from "@watchbill/escalations/asking";
import { hasLiveWaiter, readSession } from "@watchbill/escalations/asking/sessions";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { type Context, isUnreachable } from "@watchbill/storage";

export const keyOf = ({ queue, record }: FiledQuestion): string =>
  `${queue.id} ${record.id} ${record.timestamp}`;

/** The session's questions that are pending, or answered and not collected. */
export async function openQuestions(context: Context, projectRoot: string): Promise<FiledQuestion[]> {
  if ((await readSession(context, context.caller)) === undefined) return [];
  const queue = await context.storage.queues.locate({ projectRoot });
  return ownQuestions(context, await callerQueues(context, queue));
}

/** The first of `questions` to need fetching. Empty once none of them can, or on an abort. */
export async function waitUntilReady(
  context: Context,
  questions: readonly FiledQuestion[],
  signal: AbortSignal,
): Promise<FiledQuestion[]> {
  const queues = [...new Map(questions.map(({ queue }) => [queue.id, queue])).values()];
  // A command that Codex left waiting will collect its answer, and nothing will tell the agent.
  const leftWaiting = questions.filter(
    ({ ask }) => ask?.asker.client === "codex" && hasLiveWaiter(ask, context.now()),
  );
  const topics = queues.map(({ topic }) => topic);
  for await (const _ of context.storage.changes(topics, { signal })) {
    try {
      const open = (await ownQuestions(context, queues)).filter((found) => includes(questions, found));
      const ready = [
        ...open.filter(({ record, ask }) => isClosed(record) && !(ask && hasLiveWaiter(ask, context.now()))),
        ...(await answeredAmong(leftWaiting.filter((question) => !includes(open, question)))),
      ];
      if (ready.length > 0 || open.length === 0) return ready;
    } catch (error) {
      if (!isUnreachable(error)) throw error;
    }
  }
  return [];
}

function includes(questions: readonly FiledQuestion[], question: FiledQuestion): boolean {
  return questions.some((other) => keyOf(other) === keyOf(question));
}

async function answeredAmong(questions: readonly FiledQuestion[]): Promise<FiledQuestion[]> {
  const records = await Promise.all(questions.map(({ queue, record }) => queue.get(record.id)));
  return questions.filter(
    (_, index) => records[index] && isClosed(records[index]) && !isWithdrawn(records[index]),
  );
}

/** It holds no answer, since a client tells its model that woken text is not the user's consent. */
export function wakeMessage(ready: readonly FiledQuestion[]): string {
  const ids = ready.map(({ record }) => record.id).join(", ");
  return `An answer is ready for ${ids}. Fetch it with the tool wait_for_answer, or with \`watchbill wait ID\`.`;
}

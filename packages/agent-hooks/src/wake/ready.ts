// Waiting, for an idle session, until it has an answer to fetch.
import {
  callerQueues,
  type FiledQuestion,
  ownQuestions,
  readQuestions,
} from "@watchbill/escalations/asking/find";
import { hasLiveWaiter, readSession } from "@watchbill/escalations/asking/sessions";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { type Context, isUnreachable, mayInclude } from "@watchbill/storage";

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
  const isAwaited = ({ ask }: FiledQuestion): boolean =>
    ask !== undefined && hasLiveWaiter(ask, context.now());
  // A command that Codex left waiting will collect its answer, and nothing will tell the agent.
  const leftWaiting = context.caller.client === "codex" ? questions.filter(isAwaited).map(keyOf) : [];
  const isReady = (question: FiledQuestion): boolean =>
    isClosed(question.record) &&
    !isWithdrawn(question.record) &&
    (leftWaiting.includes(keyOf(question)) || !(question.ask?.collected || isAwaited(question)));

  const topics = questions.map(({ queue, record }) => ({ ...queue.topic, key: record.id }));
  for await (const changes of context.storage.changes(topics, { signal })) {
    if (!topics.some((topic) => mayInclude(changes, topic))) continue;
    try {
      const latest = (await Promise.all(questions.map((question) => readAgain(context, question)))).flat();
      if (latest.some(isReady) || latest.every(({ ask }) => ask?.collected)) return latest.filter(isReady);
    } catch (error) {
      if (!isUnreachable(error)) throw error;
    }
  }
  return [];
}

async function readAgain(context: Context, { queue, record }: FiledQuestion): Promise<FiledQuestion[]> {
  const asks = [...(await queue.getAsks([record.id])).values()];
  return (
    await readQuestions(
      context,
      queue,
      asks.filter(({ asked_at }) => asked_at === record.timestamp),
    )
  ).questions;
}

/** It holds no answer, since a client tells its model that woken text is not the user's consent. */
export function wakeMessage(ready: readonly FiledQuestion[]): string {
  const ids = ready.map(({ record }) => record.id).join(", ");
  return `An answer is ready for ${ids}. Fetch it with the tool wait_for_answer, or with \`watchbill wait ID\`.`;
}

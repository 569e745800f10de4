// An answer is collected once. Its record's lock is held from reading it until the asker has been given it,
// so a rival collector or a change of the answer must wait, and a kill in between leaves it on offer.
import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { compareText } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { type Context, isUnreachable, type Queue, type QueueWriter } from "@watchbill/storage";
import type { FiledQuestion } from "./find.ts";
import { type Answered, readAnswers } from "./read-answers.ts";
import { updateSession } from "./sessions.ts";
import { addTaken, removeTaken } from "./taken.ts";

type Collected = NonNullable<Ask["collected"]>;

export interface Collection {
  /** In the order given. An `ask.collected` that is set says that someone came first. */
  answers: Answered[];
  /** Must be called, with the answers that really reached the caller. It never throws. */
  finish: (given: readonly Answered[]) => Promise<void>;
}

/** Reads the answers to closed questions, and holds the caller's own until `finish`. */
export function beginCollecting(context: Context, questions: readonly FiledQuestion[]): Promise<Collection> {
  const own = questions.filter(({ isOwn, ask }) => isOwn && !ask?.collected);
  return new Promise((begun, failed) => {
    let hasBegun = false;
    const offer = (answers: Answered[]): Promise<readonly Answered[]> =>
      new Promise((chosen) => {
        hasBegun = true;
        begun({ answers, finish: (given) => Promise.resolve(chosen(given)).then(() => done) });
      });
    const done: Promise<void> = withRecordsLocked(own, new Map(), async (writers) => {
      const given = await offer(await readAnswers(context, questions));
      const collected = collectedNow(context, { as: "asker", by: describeAsker(context.caller) });
      for (const [queueId, writer] of writers) {
        const asks = given.flatMap(({ queue, ask, isOwn }) =>
          queue.id === queueId && isOwn && ask?.collected === null ? ask : [],
        );
        await writer.saveAsks(asks.map((ask) => ({ ...ask, collected })));
      }
    })
      .catch(async (error: unknown) => {
        if (!hasBegun && (isUnreachable(error) || codeOf(error) === "lock_timeout")) throw error;
        // A failure would read as a dismissal, so a caller that cannot write gets its answer all the same.
        const ids = own.map(({ record }) => record.id).join(", ");
        const answers = hasBegun ? undefined : await readAnswers(context, questions);
        context.warn(
          `the answer to ${ids} may be offered again, as it cannot be marked: ${messageOf(error)}`,
        );
        if (answers !== undefined) begun({ answers, finish: async () => {} });
      })
      .catch(failed);
  });
}

/** Queues are locked in order of id, so two collectors cannot wait for each other. */
function withRecordsLocked(
  questions: readonly FiledQuestion[],
  writers: ReadonlyMap<string, QueueWriter>,
  work: (writers: ReadonlyMap<string, QueueWriter>) => Promise<void>,
): Promise<void> {
  const [queue] = questions
    .map((question) => question.queue)
    .sort((left, right) => compareText(left.id, right.id));
  if (queue === undefined) return work(writers);
  const records = questions
    .filter((question) => question.queue.id === queue.id)
    .map(({ record }) => record.id);
  const rest = questions.filter((question) => question.queue.id !== queue.id);
  return queue.write({ records }, (writer) =>
    withRecordsLocked(rest, new Map([...writers, [queue.id, writer]]), work),
  );
}

function collectedNow(context: Context, who: Omit<Collected, "at">): Collected {
  return { at: formatTimestamp(context.now()), by: who.by, as: who.as };
}

/**
 * Gives an answer to a watcher, or marks it done, in place of its asker, who is told so if it comes back.
 * One that a watcher has taken can still be marked done.
 * `applied` is false if it was collected already (`collected` says by whom), is pending, or came from no ask.
 */
export async function markCollected(
  context: Context,
  queue: Queue,
  id: string,
  who: { as: "watcher" | "done"; by: string },
): Promise<{ applied: boolean; collected: Collected | null }> {
  const { ask, applied } = await queue.write({ records: [id] }, async (writer) => {
    const [record, asks] = await Promise.all([queue.get(id), queue.getAsks([id])]);
    const stored = asks.get(id);
    if (record === undefined || stored?.asked_at !== record.timestamp)
      return { ask: undefined, applied: false };
    // Saving it again finishes a take that was cut short.
    if (who.as === "watcher" && stored.collected?.as === "watcher") await writer.saveAsks([stored]);
    if (!isClosed(record) || stored.collected) return { ask: stored, applied: false };
    // The mark comes last, so a kill cannot leave it with the watcher or the asker unaware.
    if (who.as === "watcher") await addTaken(context, queue, id);
    await updateSession(context, stored.asker, ({ taken }) => ({
      taken: [...taken.filter((one) => one.queue !== queue.id || one.id !== id), { queue: queue.id, id }],
    }));
    const marked = { ...stored, collected: collectedNow(context, who) };
    await writer.saveAsks([marked]);
    return { ask: marked, applied: true };
  });
  const isFinished =
    who.as === "done" && ask?.collected?.as === "watcher" && (await removeTaken(context, queue, id));
  return { applied: applied || isFinished, collected: ask?.collected ?? null };
}

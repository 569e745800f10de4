// What a session is told, at its start, of answers that are not its to collect.
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { isAskerOf } from "@watchbill/shared/session/asker";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import type { Context, Queue } from "@watchbill/storage";
import { hasExpired } from "./ask.ts";
import { findQuestion } from "./find.ts";
import { noticeOf, wasTaken } from "./reply.ts";
import { hasLiveWaiter, readSession, updateSession } from "./sessions.ts";

const MOST_AT_ONCE = 10;

/** A line for each such answer, without the answer. Call `told` once the session has been given the lines. */
export async function takenAnswers(
  context: Context,
): Promise<{ lines: string[]; told: () => Promise<void> }> {
  const { caller, storage } = context;
  const taken = (await readSession(context, caller))?.taken.slice(0, MOST_AT_ONCE) ?? [];
  const lines = await Promise.all(
    taken.map(async ({ queue, id }) => {
      // Its record may have been pruned since.
      const question = await findQuestion([{ queue: await storage.queues.at(queue), caller }], id).catch(
        () => {},
      );
      if (!question?.isOwn || !wasTaken(question)) return [];
      return oneLine(`${id} (${ellipsize(question.record.summary, 100)}): ${noticeOf(question)}`);
    }),
  );
  const told = async (): Promise<void> => {
    if (taken.length > 0)
      await updateSession(context, caller, (session) => ({ taken: session.taken.slice(taken.length) }));
  };
  return { lines: lines.flat(), told };
}

/** The ids of the recent answers that other askers in the caller's worktree have left uncollected. */
export async function answersLeftBehind(context: Context, queues: readonly Queue[]): Promise<string[]> {
  const { caller } = context;
  const now = context.now();
  const found = await Promise.all(
    queues.map(async (queue) => {
      const asks = (await queue.openAsks()).filter(
        (ask) =>
          ask.asker.worktree_id === caller.worktree_id &&
          !isAskerOf(caller, ask, queue) &&
          !hasLiveWaiter(ask, now),
      );
      const { records } = await queue.getMany(asks.map(({ id }) => id));
      return [...records.values()].filter((record) => isClosed(record) && !hasExpired(record, now));
    }),
  );
  return found.flat().map(({ id }) => id);
}

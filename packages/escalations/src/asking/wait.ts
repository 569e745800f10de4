import { setTimeout as delay } from "node:timers/promises";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp, SECOND } from "@watchbill/shared/time";
import { type Changes, type Context, isUnreachable, mayInclude, type WatchOptions } from "@watchbill/storage";
import { askedAt, type FiledQuestion, withClusterRulings } from "./find.ts";
import { WAITER_LIFETIME, waiterFor } from "./sessions.ts";

/** How long a record may be missing or half written while someone replaces it, or its whole folder. */
const REPLACEMENT_TIME = SECOND;
const RENEWAL_INTERVAL = WAITER_LIFETIME / 3;

export interface WaitOptions extends Pick<WatchOptions, "timeout" | "signal"> {
  /** Called once, when the record is known to be open and its close cannot be missed. */
  onWaiting?: () => void;
}

/**
 * Blocks until a question or its cluster is closed. After a timeout (in milliseconds) or an abort, returns it
 * still open. Throws `vanished`. It collects nothing.
 */
export async function waitForAnswer(
  context: Context,
  question: FiledQuestion,
  { timeout = Number.POSITIVE_INFINITY, signal, onWaiting }: WaitOptions = {},
): Promise<FiledQuestion> {
  if (isClosed(question.record)) return question;
  const { queue } = question;
  const topic = { ...queue.topic, key: question.record.id };
  const deadline = context.now() + timeout;
  const renew = (): Promise<void> => saveWaiter(context, question, deadline - context.now());
  const renewals = setInterval(renew, RENEWAL_INTERVAL).unref();
  let latest = question;
  let isFirstLook = true;
  let isMember = false;
  // Its own record is enough to watch until it is in a cluster, whose file may be edited in place.
  async function* watch(): AsyncGenerator<Changes> {
    const end = performance.now() + timeout;
    for await (const changes of context.storage.changes([topic], { timeout, signal })) {
      yield changes;
      if (isMember) break;
    }
    const left = Math.max(0, end - performance.now());
    if (isMember) yield* context.storage.changes([queue.topic], { timeout: left, signal });
  }
  try {
    for await (const changes of watch()) {
      if (!mayInclude(changes, topic)) continue;
      try {
        latest = { ...question, record: await readAgain(context, question) };
        // This comes soon after any change, by when a closer that lives has reached the members.
        if (changes === "everything" && !isClosed(latest.record)) {
          isMember ||= await isInCluster(latest);
          if (isMember) [latest = question] = await withClusterRulings(context, queue, [latest]);
        }
      } catch (error) {
        if (isUnreachable(error)) continue;
        throw error;
      }
      if (isClosed(latest.record)) break;
      if (!isFirstLook) continue;
      isFirstLook = false;
      if (timeout > 0 && !isRecentWaiter(question.ask, context.now(), deadline)) await renew();
      onWaiting?.();
    }
  } finally {
    clearInterval(renewals);
  }
  if (signal?.aborted && !isClosed(latest.record)) await saveWaiter(context, question, 0);
  return latest;
}

async function isInCluster(question: FiledQuestion): Promise<boolean> {
  const clusters = await question.queue.clusters(askedAt(question));
  return clusters.some(({ members }) => members.includes(question.record.id));
}

/** Whether `ask` has just stored this process as its waiter. */
function isRecentWaiter(ask: Ask | undefined, now: number, deadline: number): boolean {
  const needed = Math.min(deadline, now + WAITER_LIFETIME) - SECOND;
  return ask?.waiter?.pid === process.pid && (parseTimestamp(ask.waiter.until) ?? 0) >= needed;
}

/** Only surfaces read this, so a queue that cannot be written does not stop the wait. */
async function saveWaiter(
  context: Context,
  { queue, record, isOwn }: FiledQuestion,
  timeout: number,
): Promise<void> {
  if (!isOwn) return;
  await queue
    .write({ records: [record.id] }, async (writer) => {
      const ask = (await queue.getAsks([record.id])).get(record.id);
      if (ask?.asked_at !== record.timestamp || ask.collected) return;
      await writer.saveAsks([{ ...ask, waiter: waiterFor(context.now(), timeout) }]);
    })
    .catch(() => {});
}

async function readAgain(
  context: Context,
  { queue, record: before, ask }: FiledQuestion,
): Promise<Escalation> {
  // A queue that was emptied issues the id again, for someone else's question.
  const readSame = async (): Promise<Escalation | undefined> => {
    const record = await queue.get(before.id);
    const isSame = record?.summary === before.summary && record.worktree === before.worktree;
    return isSame && (ask === undefined || record.timestamp === ask.asked_at) ? record : undefined;
  };
  try {
    const record = await readSame();
    if (record !== undefined) return record;
  } catch (error) {
    if (isUnreachable(error)) throw error;
    context.warn(`${messageOf(error)}; reading it again shortly`);
  }
  await delay(REPLACEMENT_TIME);
  const record = await readSame();
  if (record !== undefined) return record;
  throw new WatchbillError(
    "vanished",
    `escalation ${before.id} vanished from ${queue.id} without an answer`,
    {
      hint: "Nobody can answer it now. Ask again.",
      fields: { id: before.id },
    },
  );
}

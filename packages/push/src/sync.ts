// The one way in which a question is pushed, pushed again or cleared.
import { messageOf } from "@watchbill/shared/errors";
import { type ItemKey, keyText } from "@watchbill/shared/schemas/preparation";
import type { Settings } from "@watchbill/shared/settings";
import type { Context } from "@watchbill/storage";
import { type Channel, channelsOf } from "./channels.ts";
import type { Notice } from "./notice.ts";
import { editOutbox, type Outbox, readOutbox } from "./outbox.ts";
import {
  claimJobs,
  claimOverflow,
  dueEntries,
  finishJobs,
  type Job,
  reconcile,
  requestsLeft,
} from "./schedule.ts";
import { readWaiting } from "./waiting.ts";

/**
 * Pushes those of `keys` that wait for a person and have not been pushed, and does whatever else is due:
 * retries, new buttons after a rewording, and clearing. Any number of processes may call it at once. It
 * returns a message for each channel that failed, whose work stays due.
 */
export async function syncPushes(
  context: Context,
  settings: Settings,
  keys: readonly ItemKey[],
  signal: AbortSignal,
): Promise<string[]> {
  const failures = (await channelsOf(context, settings)).map((channel) =>
    syncChannel(context, channel, keys, signal).then(() => [], messageOf),
  );
  const messages = (await Promise.all(failures)).flat();
  return signal.aborted ? [] : messages;
}

/** Whether a sync would send something. It reads only the outboxes. */
export async function isSyncDue(context: Context, settings: Settings): Promise<boolean> {
  const due = (await channelsOf(context, settings)).map(async (channel) => {
    const [outbox, now] = [await readOutbox(context, channel.name), context.now()];
    return requestsLeft(outbox, channel, now) > 0 && dueEntries(outbox, channel, now, new Set()).length > 0;
  });
  return (await Promise.all(due)).includes(true);
}

// It looks again after each batch, in case a question closed or changed while it was being sent.
async function syncChannel(
  context: Context,
  channel: Channel,
  keys: readonly ItemKey[],
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const stored = await readOutbox(context, channel.name);
    const known = Object.values(stored.entries).map(({ key }) => key);
    const looked = new Map([...known, ...keys].map((key) => [keyText(key), key]));
    const waiting = await readWaiting(context, [...looked.values()]);
    const own = new Set(keys.flatMap((key) => waiting.notices.get(keyText(key))?.pushId ?? []));
    const notices = new Map([...waiting.notices.values()].map((notice) => [notice.pushId, notice]));

    const plan = (outbox: Outbox): { jobs: Job[]; overflow: boolean | undefined } => {
      const now = context.now();
      reconcile(outbox, waiting, new Set(looked.keys()), channel);
      const due = dueEntries(outbox, channel, now, own).filter(
        ([pushId, { next }]) => next === "clear" || notices.has(pushId),
      );
      const jobs = claimJobs(outbox, due, channel, now);
      return { jobs, overflow: jobs.length > 0 ? undefined : claimOverflow(outbox, channel, now) };
    };
    const { jobs, overflow } = await editOutbox(context, channel.name, plan);
    if (overflow !== undefined) await channel.server?.showOverflow(overflow, signal);
    if (jobs.length === 0) return;
    await runJobs(context, channel, jobs, notices, signal);
  }
}

async function runJobs(
  context: Context,
  channel: Channel,
  jobs: Job[],
  notices: ReadonlyMap<string, Notice>,
  signal: AbortSignal,
): Promise<void> {
  let done = 0;
  try {
    for (const { pushId, action, nonce } of jobs) {
      const notice = action === "send" ? notices.get(pushId) : undefined;
      await (notice ? channel.send(notice, nonce, signal) : channel.server?.clear(pushId, signal));
      done += 1;
    }
  } finally {
    const failed = done < jobs.length && !signal.aborted;
    await editOutbox(context, channel.name, (outbox) =>
      finishJobs(outbox, jobs, done, failed, context.now()),
    );
  }
}

// A project's queue changes when `data/escalations` or an orchestrator's config appears. A watcher that has
// started must then wake for both.
import { SECOND } from "@watchbill/shared/time";
import type { Changes, Context, Queue, QueueOptions, Topic, WatchOptions } from "@watchbill/storage";

/** A project changes its queue once, if ever, and looking is most of what an idle watcher does. */
const LOCATE_EVERY = 4 * SECOND;

export interface Following extends WatchOptions, QueueOptions {
  /** What to watch for each queue, beside the queue itself. */
  topicsOf?: (queue: Queue) => readonly Topic[];
}

/** Like `storage.changes`, for `first` and for each queue that its project files to later. */
export async function* followQueues(
  { storage }: Context,
  first: Queue,
  options: Following,
): AsyncGenerator<{ queues: readonly Queue[]; changes: Changes }> {
  const { signal, onPolling, topicsOf, timeout = Number.POSITIVE_INFINITY } = options;
  const queues = [first];
  let grown = new AbortController();
  const locateAgain = async (): Promise<void> => {
    // A config that is half written says nothing about where the queue is.
    const queue = await storage.queues.locate({ projectRoot: first.projectRoot }).catch(() => first);
    if (queues.some(({ id }) => id === queue.id)) return;
    queues.push(queue);
    grown.abort();
  };
  const isFixed = options.queueDir !== undefined || first.projectRoot === undefined;
  const timer = isFixed ? undefined : setInterval(locateAgain, LOCATE_EVERY).unref();
  const deadline = performance.now() + timeout;
  try {
    for (let left = timeout; ; left = Math.max(0, deadline - performance.now())) {
      grown = new AbortController();
      const watched = [...queues];
      const topics = watched.flatMap((queue) => [queue.topic, ...(topicsOf?.(queue) ?? [])]);
      const stop = signal ? AbortSignal.any([signal, grown.signal]) : grown.signal;
      for await (const changes of storage.changes(topics, { timeout: left, signal: stop, onPolling })) {
        yield { queues: watched, changes };
      }
      if (!isFixed && timeout > 0) await locateAgain();
      if (signal?.aborted || queues.length === watched.length) return;
    }
  } finally {
    clearInterval(timer);
  }
}

// What one watcher looks after: the open items of its queue, as the sitting sees them.
import { ensureQueue, locateQueue, type Queue, type QueueOptions, scanPending } from "@watchbill/escalations";
import type { Item, Sitting, Sources } from "@watchbill/questions/model";
import { peekSitting } from "@watchbill/questions/sitting";
import { warn } from "@watchbill/shared/cli";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { openContext } from "@watchbill/storage";

export type WatchOptions = QueueOptions & Pick<Sources, "ledger" | "preparation" | "now">;

export interface WatchedItem {
  item: Item;
  record: Escalation | undefined;
  /** Undefined until a brief has shown it. */
  number: number | undefined;
}

export interface Watch {
  queue: Queue;
  sitting: Sitting;
  items: WatchedItem[];
  /** At every level, so more than `items`. */
  pending: Escalation[];
}

export async function readWatch(options: WatchOptions): Promise<Watch> {
  const { queueDir, ledger, preparation, now } = options;
  const queue = await locateQueue(options);
  // A sitting finds a queue through its project, or else among those that the fleet root knows.
  if (queueDir !== undefined) ensureQueue(queue);
  const projectRoot = queueDir === undefined && queue.projectRoot ? [queue.projectRoot] : undefined;
  const sitting = await peekSitting(await openContext(), { projectRoot, ledger, preparation, now });
  for (const { source, reason } of sitting.shortfalls) warn(`${source}: ${reason}`);

  const pending = scanPending(queue).records;
  const records = new Map(pending.map((record) => [record.id, record]));
  const shown = new Set(
    sitting.ledger.entries.flatMap((entry) => (entry.shown === null ? [] : entry.number)),
  );
  const items = [...sitting.numbered, ...sitting.standing]
    .filter((item) => (item.queueDir === null ? item.project === queue.project : item.queueDir === queue.dir))
    .map((item) => ({
      item,
      record: records.get(item.escalationId ?? ""),
      number: shown.has(item.number) ? item.number : undefined,
    }));
  return { queue, sitting, items, pending };
}

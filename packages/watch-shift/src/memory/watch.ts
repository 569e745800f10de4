// What one watcher looks after: the open items of its queue, as the sitting sees them.
import type { Item, Sitting, Sources } from "@watchbill/questions/model";
import { peekSitting } from "@watchbill/questions/sitting";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import { type Context, openContext, type Queue, type QueueOptions } from "@watchbill/storage";

type WatchSources = Pick<Sources, "ledger" | "preparation" | "now">;

export type WatchOptions = QueueOptions & WatchSources;

export interface WatchedItem {
  item: Item;
  record: Escalation | undefined;
  /** Undefined until a brief has shown it. */
  number: number | undefined;
}

export interface Watch {
  context: Context;
  queue: Queue;
  sitting: Sitting;
  items: WatchedItem[];
  /** At every level, so more than `items`. */
  pending: Escalation[];
}

/** For a verb that needs no lease. */
export async function openWatch({ ledger, preparation, now, ...place }: WatchOptions): Promise<Watch> {
  const context = await openContext();
  const queue = await context.storage.queues.locate(place);
  // A sitting finds a queue through its project, or else among those that the fleet root knows.
  if (place.queueDir !== undefined) await queue.ensure();
  const watch = await readWatch(context, queue, { ledger, preparation, now });
  warnOfShortfalls(watch);
  return watch;
}

/** It saves nothing, so what a watcher reads never counts as shown to a person. */
export async function readWatch(context: Context, queue: Queue, sources: WatchSources = {}): Promise<Watch> {
  const sitting = await sittingWith(context, queue, sources);
  const shown = new Set(
    sitting.ledger.entries.flatMap((entry) => (entry.shown === null ? [] : entry.number)),
  );
  const items = itemsOf(sitting, queue).map((item) => ({
    item,
    record: item.record,
    number: shown.has(item.number) ? item.number : undefined,
  }));
  return { context, queue, sitting, items, pending: (await queue.pending()).records };
}

/** The item of one record, or of a decision about it, without working out all the others. */
export async function readItem(context: Context, queue: Queue, id: string): Promise<Item | undefined> {
  const { records } = await context.storage.decisions.open();
  const only = records.flatMap(({ decision }): ItemKey[] =>
    decision.escalation_id === id ? [["decision", decision.id]] : [],
  );
  const sitting = await sittingWith(context, queue, {}, [["esc", queue.id, id], ...only]);
  return itemsOf(sitting, queue).find(({ escalationId }) => escalationId === id);
}

/** That of the queue's project, unless it takes the whole fleet's to find the queue. */
async function sittingWith(
  context: Context,
  queue: Queue,
  sources: WatchSources,
  only?: readonly ItemKey[],
): Promise<Sitting> {
  const ofProject = queue.projectRoot
    ? await peekSitting(context, { ...sources, projectRoot: [queue.projectRoot] }, { only })
    : undefined;
  const isEnough = ofProject && (ofProject.queuesScanned.includes(queue.id) || !(await queue.exists()));
  return isEnough ? ofProject : peekSitting(context, sources, { only });
}

function itemsOf({ numbered, standing }: Sitting, queue: Queue): Item[] {
  return [...numbered, ...standing].filter((item) =>
    item.queueDir === null ? item.project === queue.project : item.queueDir === queue.id,
  );
}

export function warnOfShortfalls({ context, sitting }: Watch): void {
  for (const { source, reason } of sitting.shortfalls) context.warn(`${source}: ${reason}`);
}

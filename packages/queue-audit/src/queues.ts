import { isRealQueue, type Registry } from "@watchbill/decision-registry";
import type { Context, Queue } from "@watchbill/storage";

export function distinct(queues: readonly Queue[]): Queue[] {
  return [...new Map(queues.map((queue) => [queue.id, queue])).values()];
}

/** The queues that a brief reads, and any that an open decision names. The clients' prompts are private. */
export async function everyQueue(
  { storage, warn }: Context,
  { decisions, spell }: Registry,
): Promise<Queue[]> {
  const stamps = (await decisions.open()).records.map(({ decision }) =>
    spell.queue(decision.escalations_dir),
  );
  const { records, unreadable } = await storage.queues.search({ ids: stamps.filter(isRealQueue) });
  for (const { reason } of unreadable) warn(`skipped a queue: ${reason}`);
  return records.filter(({ kind }) => kind !== "prompts");
}

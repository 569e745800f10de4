import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";

export type PreparationFinder = (record: Escalation) => Preparation | undefined;

/** Reads a queue's preparations, and gives the newest one that a record had while it was open. */
export async function readPreparations({ storage, warn }: Context, queue: Queue): Promise<PreparationFinder> {
  const { records, unreadable } = await storage.preparations.read(
    queue.projectRoot ? [queue.projectRoot] : [],
  );
  for (const { reason } of unreadable) warn(`cannot tell whether the question was reworded: ${reason}`);
  const timeOf = ({ prepared_at }: Preparation): number => parseTimestamp(prepared_at) ?? 0;
  return ({ id, resolved_at }) =>
    records
      .filter(({ item }) => item[2] === id && storage.queues.normalId(item[1]) === queue.id)
      .filter((preparation) => timeOf(preparation) <= (parseTimestamp(resolved_at) ?? Infinity))
      .sort((left, right) => timeOf(right) - timeOf(left))[0];
}

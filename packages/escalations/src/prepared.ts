import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";

/** For each of a queue's records, the newest preparation that it had while it was open. */
export async function readPreparations(
  { storage, warn }: Context,
  queue: Queue,
  wanted: readonly Escalation[],
): Promise<(Preparation | undefined)[]> {
  const roots = queue.projectRoot ? [queue.projectRoot] : [];
  const keys = wanted.map(({ id }) => ["esc", queue.id, id]);
  const followLinks = true;
  const { records, unreadable } = await storage.preparations.read(roots, undefined, keys, followLinks);
  for (const { reason } of unreadable) warn(`cannot tell whether the question was reworded: ${reason}`);
  const timeOf = ({ prepared_at }: Preparation): number => parseTimestamp(prepared_at) ?? 0;
  return wanted.map(
    ({ id, resolved_at }) =>
      records
        .filter(({ item }) => item[2] === id && storage.queues.normalId(item[1]) === queue.id)
        .filter((preparation) => timeOf(preparation) <= (parseTimestamp(resolved_at) ?? Infinity))
        .sort((left, right) => timeOf(right) - timeOf(left))[0],
  );
}

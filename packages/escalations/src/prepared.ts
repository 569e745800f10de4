import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";

/** The newest preparation that a record had while it was open. */
export async function readPreparation(
  { storage, warn }: Context,
  queue: Queue,
  { id, resolved_at }: Escalation,
): Promise<Preparation | undefined> {
  const roots = queue.projectRoot ? [queue.projectRoot] : [];
  const followLinks = true;
  const { records, unreadable } = await storage.preparations.read(
    roots,
    undefined,
    [["esc", queue.id, id]],
    followLinks,
  );
  for (const { reason } of unreadable) warn(`cannot tell whether the question was reworded: ${reason}`);
  const timeOf = ({ prepared_at }: Preparation): number => parseTimestamp(prepared_at) ?? 0;
  return records
    .filter(({ item }) => item[2] === id && storage.queues.normalId(item[1]) === queue.id)
    .filter((preparation) => timeOf(preparation) <= (parseTimestamp(resolved_at) ?? Infinity))
    .sort((left, right) => timeOf(right) - timeOf(left))[0];
}

// Changing one record that must still be pending once it is locked.
import { type Escalation, type Headline, isPending } from "@watchbill/shared/schemas/escalation";
import { isUsableId, type Queue, type QueueLocks, type QueueWriter } from "@watchbill/storage";
import { notFound, notPending } from "../refusal.ts";
import type { Changes } from "../rules/record.ts";

export interface Changed {
  before: Escalation;
  /** The same object as `before` if nothing changed. */
  after: Escalation;
}

type Change = (record: Escalation, writer: QueueWriter) => Changes | undefined | Promise<Changes | undefined>;

/** Throws `not_found` or `not_pending`. */
export function changePending(queue: Queue, id: string, change: Change): Promise<Changed> {
  return queue.write({ records: [id] }, async (writer) => {
    const record = (await writer.load([id])).get(id);
    if (record === undefined) throw notFound(queue, id);
    if (!isPending(record)) throw notPending(record);
    return save(writer, id, record, change);
  });
}

/** Undefined if no candidate is pending any more: they were found by a scan, which locks nothing. */
export async function changeFirstPending(
  queue: Queue,
  candidates: readonly Headline[],
  change: Change,
  locks: Pick<QueueLocks, "task"> = {},
): Promise<Changed | undefined> {
  for (const id of candidates.map(({ id }) => id).filter(isUsableId)) {
    const changed = await queue.write({ ...locks, records: [id] }, async (writer) => {
      const record = (await writer.load([id])).get(id);
      return record && isPending(record) ? save(writer, id, record, change) : undefined;
    });
    if (changed !== undefined) return changed;
  }
  return undefined;
}

async function save(writer: QueueWriter, id: string, before: Escalation, change: Change): Promise<Changed> {
  const changes = await change(before, writer);
  if (changes === undefined) return { before, after: before };
  await writer.update(new Map([[id, changes]]));
  return { before, after: { ...before, ...changes } };
}

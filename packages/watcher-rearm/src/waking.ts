// Which record a watcher wakes for.
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";

export interface Filter {
  level?: number;
  taskId?: string;
}

export function matches(record: Escalation, { level, taskId }: Filter): boolean {
  return (
    isPending(record) &&
    (level === undefined || record.level === level) &&
    (taskId === undefined || record.task_id === taskId)
  );
}

/** An id, from either an id or its file's name. */
export function stemOf(name: string): string {
  return name.trim().replace(/\.json$/, "");
}

/** The first of the oldest. An unreadable time counts as oldest of all, so it cannot starve. */
export function oldest(
  records: Iterable<Escalation>,
  onUnreadableTime: (record: Escalation) => void,
): Escalation | undefined {
  let first: { record: Escalation; filedAt: number } | undefined;
  for (const record of records) {
    const filedAt = parseTimestamp(record.timestamp) ?? Number.NEGATIVE_INFINITY;
    if (!Number.isFinite(filedAt)) onUnreadableTime(record);
    if (first === undefined || filedAt < first.filedAt) first = { record, filedAt };
  }
  return first?.record;
}

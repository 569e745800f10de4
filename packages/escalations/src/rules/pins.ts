import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** Whether someone has declared that the record must stay open. A blank declarer does not count. */
export function isPinned(record: Pick<Escalation, "pin_declared_by">): boolean {
  return record.pin_declared_by.some((declarer) => declarer.trim() !== "");
}

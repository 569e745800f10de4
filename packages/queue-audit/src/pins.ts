import { isVetoPin, pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** Gives, for a record, why it must stay open. `pending` is every pending record of its queue. */
export function pinFinder(pending: readonly Escalation[]): (record: Escalation) => string | undefined {
  const vetoes = new Map(pending.filter(isVetoPin).map(({ task_id, id }) => [task_id, id]));
  const pinnedIds = new Set(pending.filter(pinOf).map(({ id }) => id));
  return (record) => {
    const pin = pinOf(record);
    if (pin) return pin.owner === record.root_cause ? pin.owner.trim() : `declared by ${pin.owner}`;
    const companion = vetoes.get(record.task_id);
    if (companion !== undefined) return `its task is held by ${companion}`;
    const member = record.members.find((id) => pinnedIds.has(id));
    return member && `its member ${member} is pinned`;
  };
}

import { type Escalation, isPinned } from "@watchbill/escalations";
import { isVetoPin } from "@watchbill/shared/keep-open";

/** Gives, for a record, why it must stay open. `pending` is every pending record of its queue. */
export function pinFinder(pending: readonly Escalation[]): (record: Escalation) => string | undefined {
  const vetoes = new Map(pending.filter(isVetoPin).map(({ task_id, id }) => [task_id, id]));
  const pinnedIds = new Set(pending.filter(isPinned).map(({ id }) => id));
  return (record) => {
    if (isPinned(record)) return `declared by ${record.pin_declared_by.join(", ")}`;
    if (isVetoPin(record)) return record.root_cause.trim();
    const companion = vetoes.get(record.task_id);
    if (companion !== undefined) return `its task is held by ${companion}`;
    const member = record.members.find((id) => pinnedIds.has(id));
    return member && `its member ${member} is pinned`;
  };
}

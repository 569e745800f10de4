import type { Headline } from "@watchbill/shared/schemas/escalation";
import { compareText } from "@watchbill/shared/text";
import { NO_TASK } from "./filing.ts";

export interface Related extends Pick<Headline, "id" | "category" | "severity" | "level"> {
  same_task: boolean;
  shared_member: string | null;
}

/** The pending records that a ruling on `target` may also answer, though it did not reach them. */
export function relatedPending(target: Headline, pending: readonly Headline[]): Related[] {
  const ours = new Set([target.id, ...target.members]);
  return pending
    .filter(({ id }) => id !== target.id)
    .map(({ id, category, severity, level, task_id, members }) => ({
      id,
      category,
      severity,
      level,
      same_task: task_id === target.task_id && task_id !== NO_TASK,
      shared_member: level === 2 ? (members.filter((member) => ours.has(member)).sort()[0] ?? null) : null,
    }))
    .filter((row) => row.same_task || row.shared_member !== null)
    .sort((left, right) => compareText(left.id, right.id));
}

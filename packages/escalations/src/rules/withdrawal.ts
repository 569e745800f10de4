import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** How a record is closed when its asker takes it back. */
export const WITHDRAWAL = {
  status: "dismissed",
  resolution: "Withdrawn by its asker.",
  resolved_by: "asker",
  resolution_action: "close_only",
  resolution_class: "benign",
} as const;

export function isWithdrawn({ status, resolved_by }: Pick<Escalation, "status" | "resolved_by">): boolean {
  return status === WITHDRAWAL.status && resolved_by === WITHDRAWAL.resolved_by;
}

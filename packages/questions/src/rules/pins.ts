import { isVetoPin } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** What marks a record as one that must stay open, if anything does. */
export function pinOf(record: Escalation): { owner: string; evidence: string } | undefined {
  const owner = record.pin_declared_by.filter((name) => name.trim() !== "").join(", ");
  if (owner !== "") return { owner, evidence: record.pin_declared_reason || `pin declared by ${owner}` };
  return isVetoPin(record) ? { owner: record.root_cause, evidence: "its root cause marks a pin" } : undefined;
}

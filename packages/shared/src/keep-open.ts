// What asks for a record to stay open.
import type { Escalation } from "./schemas/escalation.ts";

export interface Pin {
  /** Who or what relies on the record. */
  owner: string;
  evidence: string;
}

type Pinnable = Pick<Escalation, "pin_declared_by" | "root_cause"> &
  Partial<Pick<Escalation, "pin_declared_reason">>;

/** The one definition of "pinned": a declarer that is not blank, or a veto in the root cause. */
export function pinOf(record: Pinnable): Pin | undefined {
  const owner = record.pin_declared_by.filter((name) => name.trim() !== "").join(", ");
  if (owner !== "") return { owner, evidence: record.pin_declared_reason || `pin declared by ${owner}` };
  return isVetoPin(record) ? { owner: record.root_cause, evidence: "its root cause marks a pin" } : undefined;
}

/** A pin that exists to hold its task, and with it the task's other records. */
export function isVetoPin({ root_cause }: Pinnable): boolean {
  return root_cause.trimStart().startsWith("veto-pin-do-not-close:");
}

/** Such a resolution closed a duplicate. It rules on nothing, and the question lives on elsewhere. */
export function keepsSurvivorOpen(resolution: string): boolean {
  return resolution.includes("survivor, stays open");
}

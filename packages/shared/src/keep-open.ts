// Conventions in a record's free text that ask for something to stay open.
import type { Escalation } from "./schemas/escalation.ts";

/** A record that exists to hold its task, and with it the task's other records. */
export function isVetoPin({ root_cause }: Escalation): boolean {
  return root_cause.trimStart().startsWith("veto-pin-do-not-close:");
}

/** Such a resolution closed a duplicate. It rules on nothing, and the question lives on elsewhere. */
export function keepsSurvivorOpen(resolution: string): boolean {
  return resolution.includes("survivor, stays open");
}

import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";

interface Tiers {
  kind: string;
  orchestrated: boolean;
}

/** Whether a steward or a watcher takes the records below level 2. */
export function hasLowerTiers({ kind, orchestrated }: Tiers): boolean {
  return orchestrated || kind === "reconciliation";
}

/** With no lower tiers, nobody stands between an agent and a person, whatever the level. */
export function waitsForPerson(queue: Tiers, record: Pick<Escalation, "status" | "level">): boolean {
  return isPending(record) && (record.level >= 2 || !hasLowerTiers(queue));
}

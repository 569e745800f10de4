import { pinOf } from "@watchbill/shared/keep-open";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { membersOf } from "./members.ts";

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

/** What a person is asked: the records that wait for one, less those that a cluster stands for. */
export function waitingForPerson(queue: Tiers, pending: readonly Escalation[]): Escalation[] {
  const covered = askedByClusters(queue, pending);
  const members = clusterMembers(pending);
  return pending.filter(
    (record) => waitsForPerson(queue, record) && !(record.level === 2 ? covered : members).has(record.id),
  );
}

/**
 * The ids that are left out because answering their cluster will close them. Only an outermost cluster
 * counts, as two may contain each other, and only one that no pin holds open.
 */
export function askedByClusters(queue: Tiers, pending: readonly Escalation[]): Set<string> {
  if (hasLowerTiers(queue)) return new Set();
  const byId = new Map(pending.map((record) => [record.id, record]));
  const pendingAmong = (ids: readonly string[]): Escalation[] => ids.flatMap((id) => byId.get(id) ?? []);
  const inner = clusterMembers(pending);
  const outermost = pending.filter(({ id, level }) => level === 2 && !inner.has(id));
  const covered = outermost.flatMap((cluster) => {
    const members = pendingAmong(membersOf(cluster, pendingAmong));
    return [cluster, ...members].some(pinOf) ? [] : members;
  });
  return new Set(covered.map(({ id }) => id));
}

function clusterMembers(pending: readonly Escalation[]): Set<string> {
  return new Set(pending.flatMap(({ level, members }) => (level === 2 ? members : [])));
}

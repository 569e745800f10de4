// Which records a person is asked. Every list and every push takes it from here.
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { QueueInfo } from "@watchbill/storage";
import { membersOf } from "./members.ts";
import { isPinned } from "./pins.ts";

type QueueKind = Pick<QueueInfo, "kind" | "orchestrated">;

/** With no orchestrator, nobody stands between an agent and a person, so every level waits for one. */
export function waitingForPerson(queue: QueueKind, pending: readonly Escalation[]): Escalation[] {
  const covered = askedByClusters(queue, pending);
  const members = clusterMembers(pending);
  return pending.filter(({ id, level }) =>
    level === 2 ? !covered.has(id) : !hasLowerTiers(queue) && !members.has(id),
  );
}

/**
 * The ids that are left out because answering their cluster will close them. Only an outermost cluster
 * counts, as two may contain each other, and only one that no pin holds open.
 */
export function askedByClusters(queue: QueueKind, pending: readonly Escalation[]): Set<string> {
  if (hasLowerTiers(queue)) return new Set();
  const byId = new Map(pending.map((record) => [record.id, record]));
  const pendingAmong = (ids: readonly string[]): Escalation[] => ids.flatMap((id) => byId.get(id) ?? []);
  const inner = clusterMembers(pending);
  const outermost = pending.filter(({ id, level }) => level === 2 && !inner.has(id));
  const covered = outermost.flatMap((cluster) => {
    const members = pendingAmong(membersOf(cluster, pendingAmong));
    return [cluster, ...members].some(isPinned) ? [] : members;
  });
  return new Set(covered.map(({ id }) => id));
}

function hasLowerTiers({ kind, orchestrated }: QueueKind): boolean {
  return orchestrated || kind === "reconciliation";
}

function clusterMembers(pending: readonly Escalation[]): Set<string> {
  return new Set(pending.flatMap(({ level, members }) => (level === 2 ? members : [])));
}

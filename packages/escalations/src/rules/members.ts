import { pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** Reads some of a queue's records, and leaves out those that it cannot find. */
type Reader = (ids: readonly string[]) => Iterable<Escalation>;

/**
 * The ids of a cluster's members, their members, and so on. Closed ones count too, so that answering a
 * member does not change its cluster.
 */
export function membersOf(cluster: Escalation, read: Reader): string[] {
  const seen = new Set([cluster.id]);
  for (let reached = [cluster]; ; ) {
    const ids = reached.flatMap(({ members }) => members).filter((id) => !seen.has(id) && seen.add(id));
    if (ids.length === 0) return [...seen].slice(1);
    reached = [...read(ids)];
  }
}

/**
 * The ids that are left out because answering their cluster will close them. Only an outermost cluster
 * counts, as two may contain each other, and only one that no pin holds open.
 */
export function askedByClusters(pending: readonly Escalation[]): Set<string> {
  const byId = new Map(pending.map((record) => [record.id, record]));
  const pendingAmong = (ids: readonly string[]): Escalation[] => ids.flatMap((id) => byId.get(id) ?? []);
  const inner = new Set(pending.flatMap(({ level, members }) => (level === 2 ? members : [])));
  const outermost = pending.filter(({ id, level }) => level === 2 && !inner.has(id));
  const covered = outermost.flatMap((cluster) => {
    const members = pendingAmong(membersOf(cluster, pendingAmong));
    return [cluster, ...members].some(pinOf) ? [] : members;
  });
  return new Set(covered.map(({ id }) => id));
}

import type { Escalation } from "@watchbill/shared/schemas/escalation";

/** Reads some of a queue's records, and leaves out those that it cannot find. */
export type Reader = (ids: readonly string[]) => Iterable<Escalation>;

/**
 * The ids of a cluster's members, their members, and so on. Closed ones count too, so that answering a
 * member does not change its cluster.
 */
export function membersOf(cluster: Escalation, read: Reader): string[] {
  if (cluster.members.length === 0) return [];
  const seen = new Set([cluster.id]);
  for (let reached = [cluster]; ; ) {
    const ids = reached.flatMap(({ members }) => members).filter((id) => !seen.has(id) && seen.add(id));
    if (ids.length === 0) return [...seen].slice(1);
    reached = [...read(ids)];
  }
}

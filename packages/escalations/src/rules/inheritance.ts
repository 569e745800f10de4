// A cluster is closed before its members, so a closer that is killed leaves them pending. Their
// question is answered all the same.
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { closing } from "./ruling.ts";

export interface Inherited {
  /** The member as the cascade would have left it. */
  record: Escalation;
  from: string;
}

/** The first ruling on a cluster that holds a pending record, at any depth. */
export function inheritedRuling(member: Escalation, clusters: readonly Escalation[]): Inherited | undefined {
  const filed = parseTimestamp(member.timestamp) ?? 0;
  const seen = new Set([member.id]);
  const rulings: { cluster: Escalation; at: number; parent: string }[] = [];
  const open: { id: string; parent?: string }[] = [{ id: member.id }];
  for (const child of open) {
    for (const cluster of clusters.filter(({ members }) => members.includes(child.id))) {
      const parent = child.parent ?? cluster.id;
      const at = parseTimestamp(cluster.resolved_at);
      if (isClosed(cluster)) {
        // One that was closed before the record was filed meant some other record by that id.
        if (at !== undefined && at >= filed) rulings.push({ cluster, at, parent });
      } else if (!seen.has(cluster.id)) {
        seen.add(cluster.id);
        open.push({ id: cluster.id, parent });
      }
    }
  }
  const [first] = rulings.sort((left, right) => left.at - right.at);
  if (first === undefined) return undefined;
  const { id, status, resolution, resolution_class } = first.cluster;
  const close = { status, resolution, resolution_class, resolved_by: CASCADE_PREFIX + first.parent };
  return { record: { ...member, ...closing(close, first.at) }, from: id };
}

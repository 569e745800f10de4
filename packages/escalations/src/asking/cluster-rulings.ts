import { warn } from "@watchbill/shared/cli";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { inheritedRuling } from "../rules/inheritance.ts";
import { clusterReader } from "../store/clusters.ts";
import type { QueueFolder } from "../store/layout.ts";
import { readEscalation } from "../store/read.ts";

/**
 * Gives a function that shows a pending record as closed if its cluster is. Nothing is written: the closer
 * may be an orchestrator that is still at work, and only its own close resumes the member's task.
 */
export function clusterRulings(queue: QueueFolder, since: string): (record: Escalation) => Escalation {
  const clusters = clusterReader(queue, parseTimestamp(since) ?? 0);
  return (record) => {
    const inherited = isPending(record) ? inheritedRuling(record, clusters()) : undefined;
    if (inherited === undefined) return record;
    const latest = readEscalation(queue, record.id) ?? record;
    if (!isPending(latest)) return latest;
    warn(`${record.id} is still stored as pending; this is the ruling on its cluster ${inherited.from}`);
    return inherited.record;
  };
}

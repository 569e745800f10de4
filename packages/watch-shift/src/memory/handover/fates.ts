import { scanDecisions } from "@watchbill/decision-registry/legacy";
import { findEscalations, isClosed, type Queue } from "@watchbill/escalations";
import { touchedAt } from "./entries.ts";
import type { Handover } from "./parse.ts";
import { editSince, type Fate, mentionsIn } from "./reconcile.ts";

/** Looks up all that a handover mentions. What cannot be read is never called gone. */
export function readFates(queue: Queue, handover: Handover): (id: string) => Fate {
  const mentions = mentionsIn(handover);
  const { records, unreadable } = findEscalations(
    queue,
    [...mentions.keys()].filter((id) => id.startsWith("esc-")),
  );
  const registry = scanDecisions();
  const decisions = new Map(registry.decisions.map(({ decision }) => [decision.id, decision]));

  return (id) => {
    const [record, decision, fault] = [records.get(id), decisions.get(id), unreadable.get(id)];
    if (record && isClosed(record)) {
      return {
        gone: true,
        what: `${record.status} by ${record.resolved_by ?? "someone"}: ${record.resolution ?? ""}`,
      };
    }
    if (record && mentions.get(id)?.item)
      return { gone: false, what: `${record.status}, but no longer listed` };
    if (record) return { gone: false, what: editSince(touchedAt(record), handover.writtenAt) };
    if (fault) return { gone: false, what: `unreadable: ${fault.reason}` };
    if (decision?.state === "open") return { gone: false, what: "open, but no longer an item of its own" };
    if (decision) return { gone: true, what: `${decision.state} ${decision.closing_evidence}`.trim() };
    if (!id.startsWith("esc-") && registry.unreadable.length > 0) {
      return { gone: false, what: "not found, but some decisions are unreadable" };
    }
    return { gone: true, what: "there is no such record" };
  };
}

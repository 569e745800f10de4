import { findHandover } from "@watchbill/questions/gather/handover";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Watch } from "../watch.ts";
import { openEntries, touchedAt } from "./entries.ts";
import { type Handover, parseHandover } from "./parse.ts";
import { editSince, mentionsIn, type Reconciliation, reconcile, type UnlistedState } from "./reconcile.ts";

/** `path` and `written_at` are null if there is no handover. */
export type Comparison = Reconciliation & { path: string | null; written_at: string | null };

/** Compares the predecessor's handover with the stores. It writes nothing. */
export async function compareHandover(watch: Watch): Promise<Comparison> {
  const { context, queue } = watch;
  // A handover in the checkout is the escalation watcher's.
  const stored = await findHandover(context, queue, queue.kind === "project" ? queue.projectRoot : undefined);
  const handover = parseHandover((await stored?.read()) ?? "");
  return {
    path: stored?.location ?? null,
    written_at: handover.writtenAt === undefined ? null : formatTimestamp(handover.writtenAt),
    ...reconcile(handover, openEntries(watch), await readStates(watch, handover)),
  };
}

/** Looks up all that a handover mentions. What cannot be read is never called gone. */
async function readStates(
  { context, queue }: Watch,
  handover: Handover,
): Promise<(id: string) => UnlistedState> {
  const mentions = mentionsIn(handover);
  const ids = [...mentions.keys()];
  const { records, unreadable } = await queue.getMany(ids.filter((id) => id.startsWith("esc-")));
  const store = context.storage.decisions;
  const others = ids.filter((id) => !records.has(id));
  const found = await Promise.allSettled(others.map(async (id) => store.get(store.keyOf(id))));
  const decisions = new Map(others.map((id, index) => [id, found[index]]));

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
    if (decision?.status === "rejected") return { gone: false, what: "its decision is unreadable" };
    if (decision?.value === undefined) return { gone: true, what: "there is no such record" };
    const { state, closing_evidence } = decision.value;
    return state === "open"
      ? { gone: false, what: "open, but no longer an item of its own" }
      : { gone: true, what: `${state} ${closing_evidence}`.trim() };
  };
}

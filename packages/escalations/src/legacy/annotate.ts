// Changes that leave a record pending.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { PlainRefusal } from "../refusal.ts";
import { type Amendment, isEmptyFraming, withAmendment } from "../rules/amendment.ts";
import type { QueueFolder } from "../store/layout.ts";
import type { Queue } from "../store/locate.ts";
import { save } from "../store/rewrite.ts";
import { withPending } from "../store/update.ts";
import { raiseAlarms } from "./alarms.ts";

/** A value left out keeps the stored one. */
export interface Stamp {
  triaged_by?: string;
  triage_note?: string;
  /** Puts the note below the stored one, instead of in its place. */
  append?: boolean;
}

function noteAfter(stored: string, { triage_note: note, append }: Stamp): string {
  if (note === undefined) return stored;
  if (!append) return note;
  const [above, added] = [stored.trimEnd(), note.trim()];
  // A retry finds its own text at the end.
  if (added === "" || `\n${above}`.endsWith(`\n${added}`)) return stored;
  return above === "" ? added : `${above}\n${added}`;
}

/**
 * Marks a pending record as looked at. Given a function, it calls that under the record's lock, and
 * writes nothing if it returns undefined. Throws `not_found` or `not_pending`.
 */
export function stampTriage(
  queue: QueueFolder,
  id: string,
  stamp: Stamp | ((record: Escalation) => Stamp | undefined),
): Promise<Escalation> {
  return withPending(queue, id, (entry) => {
    const given = typeof stamp === "function" ? stamp(entry.record) : stamp;
    if (given === undefined) return save(entry, undefined);
    return save(entry, {
      triaged_at: formatTimestamp(Date.now()),
      triaged_by: given.triaged_by ?? entry.record.triaged_by,
      triage_note: noteAfter(entry.record.triage_note, given),
    });
  });
}

export type Amended = Escalation & { amendment_recorded: boolean; no_op_reason?: "repeat_framing" };

/** Adds a new framing of the question. The original stays as it was. */
export async function amendEscalation(queue: Queue, id: string, amendment: Amendment): Promise<Amended> {
  if (isEmptyFraming(amendment)) {
    throw new WatchbillError("empty_amendment", "an amendment needs a summary, detail, option or root cause");
  }
  const { before, after, isRepeat } = await withPending(queue, id, (entry) => {
    const changes = withAmendment(entry.record, amendment, Date.now());
    return { before: entry.record, after: save(entry, changes), isRepeat: changes === undefined };
  }).catch((error: unknown) => {
    // Unlike its siblings, this tool reports these refusals with their codes.
    throw error instanceof PlainRefusal ? new WatchbillError(error.code, error.message, error) : error;
  });
  if (isRepeat) return { ...before, amendment_recorded: false, no_op_reason: "repeat_framing" };
  await raiseAlarms(queue, before, after);
  return { ...after, amendment_recorded: true };
}

/** Declares that something relies on the record staying open. Nothing removes a pin. */
export async function declarePin(
  queue: QueueFolder,
  id: string,
  declaredBy: readonly string[],
  reason?: string,
): Promise<Escalation> {
  const declarers = [...new Set(declaredBy.map((declarer) => declarer.trim()))].filter(Boolean);
  if (declarers.length === 0) {
    throw new WatchbillError("empty_declared_by", "a pin must name what relies on the record staying open");
  }
  return withPending(queue, id, (entry) => {
    const { pin_declared_by, pin_declared_reason } = entry.record;
    const added = declarers.filter((declarer) => !pin_declared_by.includes(declarer));
    if (added.length === 0) {
      save(entry, undefined);
      throw new WatchbillError("already_declared", `${id} is already pinned by ${declarers.join(", ")}`, {
        fields: { pin_declared_by, pin_declared_reason },
      });
    }
    return save(entry, {
      pin_declared_by: [...pin_declared_by, ...added],
      pin_declared_reason: reason || pin_declared_reason,
    });
  });
}

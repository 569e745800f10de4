// Changes that leave a record pending.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";
import { PlainRefusal } from "../refusal.ts";
import { type Amendment, isEmptyFraming, withAmendment } from "../rules/amendment.ts";
import { raiseAlarms } from "./alarms.ts";
import { changePending } from "./pending.ts";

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
export async function stampTriage(
  context: Context,
  queue: Queue,
  id: string,
  stamp: Stamp | ((record: Escalation) => Stamp | undefined),
): Promise<Escalation> {
  const { after } = await changePending(queue, id, (record) => {
    const given = typeof stamp === "function" ? stamp(record) : stamp;
    return (
      given && {
        triaged_at: formatTimestamp(context.now()),
        triaged_by: given.triaged_by ?? record.triaged_by,
        triage_note: noteAfter(record.triage_note, given),
      }
    );
  });
  return after;
}

export type Amended = Escalation & { amendment_recorded: boolean; no_op_reason?: "repeat_framing" };

/** Adds a new framing of the question. The original stays as it was. */
export async function amendEscalation(
  context: Context,
  queue: Queue,
  id: string,
  amendment: Amendment,
): Promise<Amended> {
  if (isEmptyFraming(amendment)) {
    throw new WatchbillError("empty_amendment", "an amendment needs a summary, detail, option or root cause");
  }
  const { before, after } = await changePending(queue, id, (record) =>
    withAmendment(record, amendment, context.now()),
  ).catch((error: unknown) => {
    // Unlike its siblings, this tool reports these refusals with their codes.
    throw error instanceof PlainRefusal ? new WatchbillError(error.code, error.message, error) : error;
  });
  if (after === before) return { ...before, amendment_recorded: false, no_op_reason: "repeat_framing" };
  await raiseAlarms(context, queue, { before, after });
  return { ...after, amendment_recorded: true };
}

/** Declares that something relies on the record staying open. Nothing removes a pin. */
export async function declarePin(
  queue: Queue,
  id: string,
  declaredBy: readonly string[],
  reason?: string,
): Promise<Escalation> {
  const declarers = [...new Set(declaredBy.map((declarer) => declarer.trim()))].filter(Boolean);
  if (declarers.length === 0) {
    throw new WatchbillError("empty_declared_by", "a pin must name what relies on the record staying open");
  }
  const { after } = await changePending(queue, id, ({ pin_declared_by, pin_declared_reason }) => {
    const added = declarers.filter((declarer) => !pin_declared_by.includes(declarer));
    if (added.length === 0) {
      throw new WatchbillError("already_declared", `${id} is already pinned by ${declarers.join(", ")}`, {
        fields: { pin_declared_by, pin_declared_reason },
      });
    }
    return {
      pin_declared_by: [...pin_declared_by, ...added],
      pin_declared_reason: reason || pin_declared_reason,
    };
  });
  return after;
}

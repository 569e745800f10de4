// Only its watcher closes a reconciliation record, so a ruling reaches it as amendments.
import { AMENDMENT_DETAIL_CAP, withAmendment } from "@watchbill/escalations/rules/amendment";
import { RULING_TITLE } from "@watchbill/escalations/wording";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { PREPARER, resolutionOf } from "./rulings.ts";

const PARTS = new RegExp(`.{1,${AMENDMENT_DETAIL_CAP}}`, "gsu");

/** In code points. A record keeps twenty amendments, and a ruling may take half of them. */
export const LONGEST_AMENDED: number = 10 * AMENDMENT_DETAIL_CAP;

interface RulingPart {
  summary: string;
  detail: string;
}

/** The queue cuts a long amendment, so a long ruling goes in parts. Only the last opens with the title. */
function amendmentsOf(ruling: Ruling): RulingPart[] {
  const title = `${RULING_TITLE} ${ruling.answered_at}${ruling.action === null ? "" : ` (action: ${ruling.action})`}`;
  const details = resolutionOf(ruling).match(PARTS) ?? [""];
  return details.map((detail, index) => {
    const place = `${index + 1} of ${details.length}`;
    if (index + 1 < details.length) return { summary: `Part ${place}: ${title}`, detail };
    return { summary: index === 0 ? title : `${title}, part ${place}: read the parts in order`, detail };
  });
}

export function holdsRuling({ amendments }: Escalation, ruling: Ruling): boolean {
  return amendmentsOf(ruling).every((part) =>
    amendments.some(({ summary, detail }) => summary === part.summary && detail === part.detail),
  );
}

/** The changes that put a whole ruling on a record. */
export function rulingAsAmendments(record: Escalation, ruling: Ruling, now: number): Partial<Escalation> {
  let changes: Partial<Escalation> = {};
  for (const part of amendmentsOf(ruling)) {
    changes = {
      ...changes,
      ...withAmendment({ ...record, ...changes }, { ...part, agent_role: PREPARER }, now),
    };
  }
  return changes;
}

/** Whether the last word on a record is the end of a ruling that a sitting put there. */
export function endsInRuling({ amendments }: Escalation): boolean {
  return String(amendments.at(-1)?.summary).startsWith(RULING_TITLE);
}

/** The ruling that a record ends in, with its parts joined. */
export function rulingText(record: Escalation): string | undefined {
  if (!endsInRuling(record)) return undefined;
  const [title = ""] = String(record.amendments.at(-1)?.summary).split(", part ");
  const parts = record.amendments.filter(({ summary }) => String(summary).includes(title));
  return `${title}:\n${parts.map(({ detail }) => detail).join("")}`;
}

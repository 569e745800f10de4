// Only its watcher closes a reconciliation record, so a ruling reaches it as amendments.
import { AMENDMENT_DETAIL_CAP } from "@watchbill/escalations";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { resolutionOf } from "./wording.ts";

const TITLE = "The operator's ruling of";
const PART = /^Part \d+ of \d+: /;
const PARTS = new RegExp(`.{1,${AMENDMENT_DETAIL_CAP}}`, "gsu");

/** In code points. A record keeps twenty amendments, and a ruling may take half of them. */
export const LONGEST_AMENDED: number = 10 * AMENDMENT_DETAIL_CAP;

export interface RulingPart {
  summary: string;
  detail: string;
}

/** The queue cuts a long amendment, so a long ruling goes in parts. Only the last opens with the title. */
function amendmentsOf(ruling: Ruling): RulingPart[] {
  const title = `${TITLE} ${ruling.answered_at}${ruling.action === null ? "" : ` (action: ${ruling.action})`}`;
  const details = resolutionOf(ruling).match(PARTS) ?? [""];
  return details.map((detail, index) => {
    const place = `${index + 1} of ${details.length}`;
    if (index + 1 < details.length) return { summary: `Part ${place}: ${title}`, detail };
    return { summary: index === 0 ? title : `${title}, part ${place}: read the parts in order`, detail };
  });
}

/** The parts of a ruling that a record does not hold yet. */
export function missingParts({ amendments }: Escalation, ruling: Ruling): RulingPart[] {
  return amendmentsOf(ruling).filter((part) => !amendments.some(({ summary }) => summary === part.summary));
}

export function holdsRuling(record: Escalation, ruling: Ruling): boolean {
  return missingParts(record, ruling).length === 0;
}

export function isRulingPart({ summary }: Escalation["amendments"][number]): boolean {
  return String(summary).replace(PART, "").startsWith(TITLE);
}

/** Whether the last word on a record is the end of a ruling that a sitting put there. */
export function endsInRuling({ amendments }: Escalation): boolean {
  return String(amendments.at(-1)?.summary).startsWith(TITLE);
}

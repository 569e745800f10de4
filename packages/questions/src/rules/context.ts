// What every surface must say of a question beyond its own words.

import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import type { QueueIndex } from "@watchbill/escalations/queue-index";
import { amendmentsSince, wordingOf } from "@watchbill/escalations/wording";
import { indexBy } from "@watchbill/shared/index-by";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { isPending } from "@watchbill/shared/schemas/escalation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import type { Asker, Item, Question } from "../model.ts";

export const MEMBERS_LEAD = "This also answers:";
const MEMBERS_SHOWN = 20;
const LONGEST_MEMBER = 300;

/** Its place in a cluster, in a few words. Empty if it has none. */
export function describeCluster({ members, clusters }: Question): string {
  return [
    ...(members.length > 0 ? [`cluster of ${counted(members.length, "record")}`] : []),
    ...(clusters.length > 0 ? [`member of ${clusters.join(" and ")}`] : []),
  ].join(", ");
}

export function openMembersOf({ members }: Question, index: QueueIndex | undefined): Item["openMembers"] {
  return members.flatMap((id) => {
    const record = index?.find(id);
    return record && isPending(record) ? { id, question: wordingOf({ record }).question } : [];
  });
}

/** A line for each thing that the members ask. */
export function describeMembers(members: Item["openMembers"]): string {
  const lines = [...indexBy(members, ({ question }) => [oneLine(question)])].map(
    ([question, [first, ...others]]) =>
      `${first?.id}${others.length > 0 ? ` and ${others.length} more` : ""}: ${ellipsize(question, LONGEST_MEMBER)}`,
  );
  const rest = lines.splice(MEMBERS_SHOWN).length;
  return [...lines, ...(rest > 0 ? [`and ${counted(rest, "other question")}`] : [])].join("\n");
}

/** The text of the amendments that the preparer may not have read. Empty if there are none. */
export function amendedSincePrepared({ amendments, preparation }: Question): string {
  if (preparation === undefined) return "";
  return amendmentsSince(preparation, amendments)
    .map(({ text }) => text)
    .join("\n\n");
}

/** The detail, less an opening amendment that only gives the question, which a heading has said already. */
export function detailBelowHeading({ detail, question }: Question): string {
  const repeated = `Amended: ${question}\n\n`;
  return `${detail}\n\n`.startsWith(repeated) ? detail.slice(repeated.length) : detail;
}

export function askerOf(ask: Ask, now: number): Asker {
  return { description: describeAsker(ask.asker), isWaiting: hasLiveWaiter(ask, now) };
}

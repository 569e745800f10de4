// What every surface must say of a question beyond its own words.

import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { amendmentsSince } from "@watchbill/escalations/wording";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { describeAsker } from "@watchbill/shared/session/asker";
import { counted } from "@watchbill/shared/text";
import type { Asker, Question } from "../model.ts";

/** Its place in a cluster, in a few words. Empty if it has none. */
export function describeCluster({ members, clusters }: Question): string {
  return [
    ...(members.length > 0 ? [`cluster of ${counted(members.length, "record")}`] : []),
    ...(clusters.length > 0 ? [`member of ${clusters.join(" and ")}`] : []),
  ].join(", ");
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

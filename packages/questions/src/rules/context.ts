// What every surface must say of a question beyond its own words.
import { counted } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Question } from "../model.ts";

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
  const preparedAt = parseTimestamp(preparation.prepared_at) ?? 0;
  const unread = amendments.filter(({ at = preparedAt }) => at >= preparedAt);
  return unread.map(({ text }) => text).join("\n\n");
}

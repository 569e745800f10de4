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

/** The text of an amendment that the preparer may not have read. */
export function amendedSincePrepared({ amendment, preparation }: Question): string | undefined {
  if (amendment === undefined || preparation === undefined) return undefined;
  const wasRead = (amendment.at ?? Number.NaN) < (parseTimestamp(preparation.prepared_at) ?? Number.NaN);
  return wasRead ? undefined : amendment.text;
}

// An amendment never overwrites a record, so what is being asked now is all of them read together.
import type { Escalation } from "@watchbill/escalations";
import { sha256 } from "@watchbill/shared/digest";
import { parseTimestamp } from "@watchbill/shared/time";
import { isRulingPart } from "../answers/amendments.ts";
import type { Amendment, Question } from "../model.ts";

/** The amendments that say something, newest first. A ruling that was put there is not one. */
export function amendmentsOf(record: Escalation | undefined): Amendment[] {
  return (record?.amendments ?? []).toReversed().flatMap((stored) => {
    const options = [stored.options].flat().filter(isText);
    const offers = options.length > 0 && `Offers: ${options.join("; ")}`;
    const text = [stored.summary, stored.detail, offers].filter(isText).join("\n");
    return text === "" || isRulingPart(stored) ? [] : { text, options, at: parseTimestamp(stored.timestamp) };
  });
}

/** Amendments come first, since they may overturn what follows and a brief shows only the start. */
export function detailOf(record: Escalation | undefined, amendments: readonly Amendment[]): string {
  const parked = record?.resolution_action === "park" && `Parked: ${record.resolution ?? ""}`;
  return [parked, ...amendments.map(({ text }) => `Amended: ${text}`), record?.detail]
    .filter(isText)
    .join("\n\n");
}

/** The latest options go after those that were filed, so that no label of theirs changes its meaning. */
export function optionsOf(filed: readonly string[], amendments: readonly Amendment[]): string[] {
  const offered = amendments.find(({ options }) => options.length > 0)?.options ?? [];
  return [...filed, ...offered.filter((option) => !filed.includes(option))];
}

/** Changes with each new amendment and each new member. Empty for a record that has neither. */
export function revisionOf({
  amendments: [latest],
  members,
}: Pick<Question, "amendments" | "members">): string {
  return latest || members.length > 0 ? sha256(JSON.stringify([latest?.text, members]), 16) : "";
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

// An amendment never overwrites a record, so what is being asked now is the two read together.
import type { Escalation } from "@watchbill/escalation-queue";
import { sha256 } from "@watchbill/shared/digest";
import { parseTimestamp } from "@watchbill/shared/time";
import { latestFraming } from "../answers/amendments.ts";
import type { Question } from "../model.ts";

export interface Framing extends Pick<Question, "detail" | "amendment"> {
  options: string[];
}

export function framingOf(record: Escalation | undefined, filedOptions: readonly string[]): Framing {
  const latest = record && latestFraming(record);
  const offered = [latest?.options].flat().filter(isText);
  const said = [latest?.summary, latest?.detail].filter(isText);
  const text = [...said, offered.length > 0 && `Offers: ${offered.join("; ")}`].filter(isText).join("\n");
  const parked = record?.resolution_action === "park" && `Parked: ${record.resolution ?? ""}`;
  return {
    // The amendment comes first, since it may overturn what follows and a brief shows only the start.
    detail: [parked, text && `Amended: ${text}`, record?.detail].filter(isText).join("\n\n"),
    amendment: text ? { text, at: parseTimestamp(latest?.timestamp) } : undefined,
    // New options go last, so that no label changes its meaning.
    options: [...filedOptions, ...offered.filter((option) => !filedOptions.includes(option))],
  };
}

/** Changes with each new framing and each new member. Empty for a record that has had neither. */
export function revisionOf(record: Escalation | undefined): string {
  const framing = record && latestFraming(record);
  return framing || record?.members.length ? sha256(JSON.stringify([framing, record?.members]), 16) : "";
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

import type { JsonObject } from "@watchbill/shared/json";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp, HOUR, parseTimestamp } from "@watchbill/shared/time";
import { clip, codePoints } from "./clip.ts";
import type { Changes } from "./record.ts";

const MAX_AMENDMENTS = 20;
const MAX_OPTIONS = 6;
export const AMENDMENT_DETAIL_CAP = 1200;
const LINE_CAP = 300;

/** How a question is put. */
export interface Framing {
  root_cause?: string;
  summary?: string;
  detail?: string;
  options?: readonly string[];
}

export interface Amendment extends Framing {
  agent_role?: string;
}

export function isEmptyFraming({
  root_cause = "",
  summary = "",
  detail = "",
  options = [],
}: Framing): boolean {
  return [root_cause, summary, detail, ...options].every((text) => text.trim() === "");
}

function clipFraming(given: Framing): { framing: JsonObject; elided: number } {
  const { root_cause = "", summary = "", detail = "", options = [] } = given;
  let elided = options.slice(MAX_OPTIONS).reduce((sum, option) => sum + codePoints(option), 0);
  const within = (text: string, cap: number): string => {
    const clipped = clip(text, cap, "amendment");
    elided += clipped.elided;
    return clipped.text;
  };
  const framing = {
    root_cause: within(root_cause.trim(), LINE_CAP),
    summary: within(summary, LINE_CAP),
    detail: within(detail, AMENDMENT_DETAIL_CAP),
    options: options.slice(0, MAX_OPTIONS).map((option) => within(option, LINE_CAP)),
  };
  return { framing, elided };
}

function signature({ root_cause, summary, detail, options }: JsonObject): string {
  return JSON.stringify([String(root_cause ?? "").trim(), summary ?? "", detail ?? "", options ?? []]);
}

/** The changes that record an amendment, or undefined if it only repeats the latest framing. */
export function withAmendment(record: Escalation, amendment: Amendment, now: number): Changes | undefined {
  const { framing, elided } = clipFraming(amendment);
  const latest = record.amendments.at(-1) ?? clipFraming(record).framing;
  if (signature(framing) === signature(latest)) return undefined;
  const timestamp = formatTimestamp(now);
  const all = [...record.amendments, { timestamp, agent_role: amendment.agent_role ?? "", ...framing }];
  return {
    amendments: all.slice(-MAX_AMENDMENTS),
    amendments_truncated: record.amendments_truncated + Math.max(0, all.length - MAX_AMENDMENTS),
    amendments_chars_elided: record.amendments_chars_elided + elided,
    updated_at: timestamp,
  };
}

/** How many amendments pushed out an older one in the last hour. Those are each full record's newest. */
export function recentTruncations(records: readonly Escalation[], now: number): number {
  return records
    .filter((record) => record.amendments_truncated > 0)
    .flatMap((record) => record.amendments.slice(-record.amendments_truncated))
    .filter(({ timestamp }) => now - (parseTimestamp(timestamp) ?? 0) <= HOUR).length;
}

// Records for a person at a terminal.

import type { AskerStatus } from "@watchbill/escalations/asking/sessions";
import { type Output, report, type Terminal } from "@watchbill/shared/cli";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Escalation, Headline } from "@watchbill/shared/schemas/escalation";
import { oneLine, plainText } from "@watchbill/shared/text";
import { formatAge, parseTimestamp } from "@watchbill/shared/time";

/** One sentence on a terminal, and `value` anywhere else. */
export function confirmation(value: unknown, sentence: string): Output {
  return report(value, () => oneLine(sentence));
}

function age({ timestamp }: Headline, now: number): string {
  const filed = parseTimestamp(timestamp);
  return filed === undefined ? "?" : formatAge(now - filed);
}

function state(record: Headline): string {
  if (record.status !== "pending") return record.status;
  if (pinOf(record)) return "pinned";
  return record.resolution_action === "park" ? "parked" : "pending";
}

export function describeList(records: readonly Headline[], terminal: Terminal, now: number): string {
  return terminal.table(
    ["ID", "LEVEL", "SEVERITY", "STATE", "AGE", "SUMMARY"],
    records.map((record) => [
      record.id,
      `${record.level}`,
      terminal.severity(record.severity),
      state(record),
      age(record, now),
      record.summary,
    ]),
  );
}

export function describeRecord(
  record: Escalation,
  { colour, severity }: Terminal,
  now: number,
  asker?: AskerStatus,
): string {
  const by = (name: string | null): string => (name ? ` by ${name}` : "");
  const texts = (values: readonly unknown[]): string => values.flat().filter(Boolean).join("\n");
  const sections: [string, string | null][] = [
    ["Summary", record.summary],
    ["Asked by", asker ? `${asker.description}${asker.isWaiting ? ", still waiting" : ""}` : null],
    ["Detail", record.detail],
    ["Options", record.options.map((option, index) => `${index + 1}. ${oneLine(option)}`).join("\n")],
    ["Suggested action", record.suggested_action],
    ["Evidence", texts(record.evidence.map((item) => item.observation))],
    ["Root cause", record.root_cause],
    ["Members", record.members.join(", ")],
    ["Repeated as", record.dedupe_children.join(", ")],
    ...record.amendments.map((item): [string, string] => [
      `Amended at ${item.timestamp}`,
      texts([item.summary, item.detail, item.root_cause, item.options]),
    ]),
    [`Triaged${by(record.triaged_by)}`, record.triage_note || record.triaged_at],
    ["Pinned by", texts([record.pin_declared_by.join(", "), record.pin_declared_reason])],
    [`Ruling (${record.resolution_action ?? record.status})${by(record.resolved_by)}`, record.resolution],
    ["Late rulings", texts(record.late_resolutions.map((item) => item.resolution))],
  ];
  const severityText = severity(record.severity).colour(oneLine(record.severity));
  return [
    `${colour.bold(oneLine(record.id))}  ${severityText}  level ${record.level}  ${oneLine(state(record))}`,
    colour.dim(
      oneLine(
        `${record.category}, task ${record.task_id}, filed${by(record.agent_role)} ${age(record, now)} ago`,
      ),
    ),
    // Record text is indented, so that none of it can pass for a heading.
    ...sections.flatMap(([title, text]) =>
      text ? `\n${colour.bold(oneLine(title))}\n${plainText(text).trimEnd().replace(/^/gm, "  ")}` : [],
    ),
  ].join("\n");
}

// Sorts what the stores say into the handover's sections.

import { resolutionOf } from "@watchbill/questions/answers/rulings";
import { describeRelease } from "@watchbill/questions/rules/standing";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Watch, WatchedItem } from "../watch.ts";
import type { Entry, SectionName } from "./document.ts";

const STANDING_SECTIONS = { pin: "pins", hold: "holds", leo_owned: "holds", owned: "in_flight" } as const;

export function openEntries({ items, pending, sitting }: Watch): Entry[] {
  const listed = new Set(items.map(({ record }) => record?.id));
  // A pin below level 2 is in no brief, and a successor must still not close it.
  const lowerPins = pending.filter((record) => !listed.has(record.id)).flatMap(pinEntry);
  return [...items.map((item) => itemEntry(item, sitting.generatedAt)), ...lowerPins];
}

function itemEntry(watched: WatchedItem, now: number): Entry {
  const { item, record, number } = watched;
  const standing = item.bucket === "standing" ? item.hold?.standing : undefined;
  const lean = standing ? undefined : item.preparation?.recommendation;
  return {
    section: standing ? STANDING_SECTIONS[standing.kind] : openSection(watched),
    id: item.id,
    task: item.taskId,
    summary: item.summary,
    facts: {
      Number: String(number ?? ""),
      Severity: item.severity || "unset",
      Options: item.options.map(({ label, text }) => `${label}: ${text}`).join("; "),
      Recommendation: lean === undefined ? "" : "option" in lean ? lean.option : `no lean: ${lean.no_lean}`,
      Decision: item.decisionId === item.id ? "" : (item.decisionId ?? ""),
      Owner: standing?.owner ?? "",
      Because: standing?.evidence ?? "",
      Recorded: item.hold?.source === "preparation" ? (item.preparation?.prepared_at ?? "") : "",
      Until: standing ? describeRelease(standing) : "",
      "Answer not yet applied": item.answer ? resolutionOf(item.answer) : "",
      ...recordFacts(record),
    },
    filedAt: now - item.age,
    touchedAt: record && touchedAt(record),
  };
}

function openSection({ item, record, number }: WatchedItem): SectionName {
  const isWithOperator = number !== undefined || item.decisionId !== null || item.preparation !== undefined;
  return isWithOperator || record?.triaged_at ? "decisions" : "untriaged";
}

function pinEntry(record: Escalation): Entry[] {
  const pin = pinOf(record);
  if (pin === undefined) return [];
  const { id, task_id: task, summary, severity, timestamp } = record;
  const facts = {
    Severity: severity || "unset",
    Owner: pin.owner,
    Because: pin.evidence,
    ...recordFacts(record),
  };
  return [
    {
      section: "pins",
      id,
      task,
      summary,
      facts,
      filedAt: parseTimestamp(timestamp),
      touchedAt: touchedAt(record),
    },
  ];
}

function recordFacts(record: Escalation | undefined): Entry["facts"] {
  return {
    Parked: record?.resolution_action === "park" ? record.resolution || "yes" : "",
    Triage: record?.triage_note ?? "",
    Updated: record?.updated_at ?? "",
  };
}

export function touchedAt({ updated_at, triaged_at }: Escalation): number {
  return Math.max(parseTimestamp(updated_at) ?? 0, parseTimestamp(triaged_at) ?? 0);
}

/** The answers that the ledger holds for this watcher's queue, from `since` on. */
export function rulingEntries({ queue, sitting }: Watch, since: number): Entry[] {
  return sitting.ledger.entries.flatMap(({ number, key, answer }): Entry[] => {
    if (!answer?.applied_at || answer.kind === "carve_out") return [];
    const { question, project, queue_dir, task_id, escalation_id, decision_id } = answer.subject;
    const isOurs = queue_dir === null ? project === queue.project : queue_dir === queue.id;
    if (!isOurs || (parseTimestamp(answer.applied_at) ?? since) < since) return [];
    const facts = {
      Number: String(number),
      Ruled: resolutionOf(answer),
      At: answer.answered_at,
      "Recorded on": [escalation_id, decision_id && `decision ${decision_id}`].filter(Boolean).join(" and "),
    };
    return [{ section: "rulings", id: key.at(-1) ?? "", task: task_id, summary: question, facts }];
  });
}

// The digest is rewritten whole each cycle, but for the gate's outcomes, which are recorded nowhere else.

import { describeRelease } from "@watchbill/questions/rules/standing";
import { inline } from "@watchbill/shared/markdown";
import { ellipsize } from "@watchbill/shared/text";
import { formatAge, formatSeconds } from "@watchbill/shared/time";
import type { Watch, WatchedItem } from "./watch.ts";

const OUTCOMES_HEADING = "## Gate outcomes";
const OUTCOME = /^\s*(?:[-*•]\s+)?[`*]*B3[`*]*\s+\S+\s+[—–-]+\s+\S/;
const COLUMNS = ["#", "id", "task", "category", "severity", "age", "why it waits"];
const LONGEST_CELL = 300;

export async function writeDigest(
  { queue, sitting, items }: Watch,
  added: readonly string[] = [],
): Promise<{ path: string; waiting: number; outcomes: number }> {
  const stored = queue.text("afk-digest.md");
  let outcomes: string[] = [];
  await stored.update((old = "") => {
    outcomes = addOutcomes(keptOutcomes(old), added);
    return renderDigest(items, outcomes, sitting.generatedAt);
  });
  return { path: stored.location, waiting: items.length, outcomes: outcomes.filter(isOutcome).length };
}

export function isOutcome(line: string): boolean {
  return OUTCOME.test(line);
}

/** Outcome lines wherever they stand, and all else under their heading, where the shell appends. */
export function keptOutcomes(digest: string): string[] {
  const lines = digest.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const heading = lines.findIndex((line) => line.trim() === OUTCOMES_HEADING);
  return lines.filter((line, at) => isOutcome(line) || (heading >= 0 && at > heading && line !== ""));
}

/** Adding an outcome that is there already changes nothing, so a call can be repeated. */
function addOutcomes(kept: readonly string[], added: readonly string[]): string[] {
  const lines = added.map((outcome) => `- ${inline(outcome.replace(/^\s*[-*•]\s+/, ""))}`);
  return [...kept, ...new Set(lines.filter((line) => !kept.includes(line)))];
}

function renderDigest(items: readonly WatchedItem[], outcomes: readonly string[], now: number): string {
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...items.map(cellsOf)].map(
    (row) => `| ${row.join(" | ")} |`,
  );
  return [
    "# Digest",
    "",
    `Written ${formatSeconds(now)}. \`prepare-sitting brief\` has the live list.`,
    "",
    "## Waiting",
    "",
    ...(items.length === 0 ? ["Nothing is waiting."] : table),
    "",
    OUTCOMES_HEADING,
    "",
    ...outcomes,
    "",
  ].join("\n");
}

function cellsOf({ item, record, number }: WatchedItem): string[] {
  const standing = item.bucket === "standing" ? item.hold?.standing : undefined;
  const why = standing
    ? `Standing (${standing.kind}) until ${describeRelease(standing)}: ${item.question}`
    : item.question;
  // A triage note names what to check again, which a bare conclusion would lose.
  const triage = record?.triage_note ? ` Triage: ${cell(record.triage_note)}` : "";
  const facts = [
    String(number ?? ""),
    item.id,
    item.taskId ?? "",
    item.category,
    item.severity,
    formatAge(item.age),
  ];
  return [...facts.map(cell), cell(why) + triage];
}

function cell(text: string): string {
  return inline(ellipsize(text, LONGEST_CELL)).replaceAll("|", "\\|");
}

import { MAX_MESSAGE_BYTES, type Push } from "@watchbill/push/ntfy/message";
import type { Reminders } from "@watchbill/shared/schemas/audit";
import { severityRank } from "@watchbill/shared/severity";
import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import { DAY, formatAge, formatTimestamp, parseTimestamp, SECOND } from "@watchbill/shared/time";
import type { Forgotten } from "./neglect.ts";

// Another timer may have a longer period than ours.
const SHORTEST_MEMORY = 30 * DAY;

const keyOf = ({ queue_dir, id }: Forgotten): string => `${queue_dir}/${id}`;

/** The most severe first, then the oldest. */
export function byUrgency(left: Forgotten, right: Forgotten): number {
  return (
    severityRank(right.severity) - severityRank(left.severity) ||
    (right.age_seconds ?? 0) - (left.age_seconds ?? 0)
  );
}

export function ageOf({ age_seconds: age }: Forgotten): string {
  return age === null ? "?" : formatAge(age * SECOND);
}

// A time in the future, from a clock that was wrong, must not silence a question.
function isWithin(time: string | undefined, period: number, now: number): boolean {
  const elapsed = now - (parseTimestamp(time) ?? Number.NaN);
  return elapsed >= 0 && elapsed < period;
}

export function dueItems(
  items: readonly Forgotten[],
  { pushed_at }: Reminders,
  period: number,
  now: number,
): Forgotten[] {
  return items.filter((item) => item.pin === null && !isWithin(pushed_at[keyOf(item)], period, now));
}

export function afterPushing(
  items: readonly Forgotten[],
  before: Reminders,
  period: number,
  now: number,
): Reminders {
  const kept = Object.entries(before.pushed_at).filter(([, time]) =>
    isWithin(time, Math.max(period, SHORTEST_MEMORY), now),
  );
  const added = items.map((item) => [keyOf(item), formatTimestamp(now)]);
  return { ...before, pushed_at: Object.fromEntries([...kept, ...added]) };
}

// A sitting does not list a reconciliation queue's records until its watcher parks them.
const NEXT_STEP: Readonly<Partial<Record<Forgotten["queue_kind"], string>>> = {
  project: "Answer with: watchbill sit",
  reconciliation: "Reconciliation records are their watcher's to close: check that it runs.",
};

/** One notification, which lists as many as fit and counts the rest. */
export function reminderFor(items: readonly Forgotten[]): Push {
  const steps = [...new Set(items.map(({ queue_kind }) => NEXT_STEP[queue_kind]))].sort().join("\n");
  const footer = (listed: number): string =>
    `${listed < items.length ? `…and ${items.length - listed} more. ` : ""}${steps}`;
  const lines: string[] = [];
  for (const item of items) {
    const name = [item.project ?? [], item.id].flat().join(" ");
    const line = ellipsize(
      oneLine(`${name} (${ageOf(item)}, ${item.reasons.join(", ")}): ${item.summary}`),
      200,
    );
    if (Buffer.byteLength([...lines, line, footer(lines.length + 1)].join("\n")) > MAX_MESSAGE_BYTES) break;
    lines.push(line);
  }
  const blocks = items.some(({ severity }) => severityRank(severity) >= severityRank("blocking"));
  return {
    title: counted(items.length, "forgotten question"),
    message: [...lines, footer(lines.length)].join("\n"),
    priority: blocks ? "high" : "default",
    tags: ["hourglass"],
  };
}

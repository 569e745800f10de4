import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp, SECOND } from "@watchbill/shared/time";
import type { Queue } from "@watchbill/storage";
import { pinFinder } from "../pins.ts";

export const REASONS = {
  excluded: "hidden from its watcher, with no open decision",
  overdue: "pending too long",
  unwatched: "its queue's watcher is gone",
  unreadable: "cannot be read",
} as const;

export type Reason = keyof typeof REASONS;

export interface Forgotten {
  queue_dir: string;
  queue_kind: Queue["kind"];
  project: string | null;
  id: string;
  severity: string;
  summary: string;
  age_seconds: number | null;
  reasons: Reason[];
  /** A pin is pending on purpose, so it is listed but never pushed. */
  pin: string | null;
}

/** Who could be looking at a queue's questions. */
export interface Attention {
  /** False for a queue that never had one. */
  watcherIsGone: boolean;
  isExcluded: (record: Escalation) => boolean;
  hasOpenDecision: (record: Escalation) => boolean;
}

export function findNeglected(
  queue: Queue,
  pending: readonly Escalation[],
  attention: Attention,
  olderThan: number,
  now: number,
): Forgotten[] {
  const pinOf = pinFinder(pending);
  return questionsAmong(pending, queue).flatMap((record): Forgotten[] => {
    const filed = parseTimestamp(record.timestamp);
    const reasons: Reason[] = [];
    if (attention.isExcluded(record) && !attention.hasOpenDecision(record)) reasons.push("excluded");
    if (filed === undefined || now - filed >= olderThan) reasons.push("overdue");
    if (attention.watcherIsGone) reasons.push("unwatched");
    if (reasons.length === 0) return [];
    const { id, severity, summary } = record;
    const age_seconds = filed === undefined ? null : Math.floor((now - filed) / SECOND);
    return [{ ...placeOf(queue), id, severity, summary, age_seconds, reasons, pin: pinOf(record) ?? null }];
  });
}

/** A file that cannot be read may hold a question, and no watcher will ever wake for it. */
export function unreadableItem(queue: Queue, id: string, summary: string): Forgotten {
  return {
    ...placeOf(queue),
    id,
    severity: "",
    summary,
    age_seconds: null,
    reasons: ["unreadable"],
    pin: null,
  };
}

/** An orchestrator handles its own levels 0 and 1, and a cluster speaks for its members. */
function questionsAmong(pending: readonly Escalation[], { orchestrated }: Queue): Escalation[] {
  const members = new Set(pending.flatMap(({ level, members }) => (level >= 2 ? members : [])));
  return pending.filter(({ id, level }) => level >= 2 || !(orchestrated || members.has(id)));
}

function placeOf({ id, kind, project }: Queue): Pick<Forgotten, "queue_dir" | "queue_kind" | "project"> {
  return { queue_dir: id, queue_kind: kind, project: project ?? null };
}

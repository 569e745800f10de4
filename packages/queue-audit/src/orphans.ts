// Reconciliation flags a stale task, and nothing withdraws the flag when that task ends.
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { isTerminalStatus, normaliseTaskId } from "@watchbill/shared/tasks-db";

const CATEGORIES = ["reconciliation_stale_gate_backlog", "reconciliation_stale_human_operator"];

export const BUCKETS = ["terminal", "missing", "live", "ambiguous", "unresolvable", "errors"] as const;

export interface Finding {
  bucket: (typeof BUCKETS)[number];
  /** What was seen, as a clause. */
  seen: string;
}

/** The statuses that each task id has across a project's tags, or why they cannot be known. */
export type Statuses = ReadonlyMap<string, ReadonlySet<string>> | Error;

export function isCandidate({ level, category }: Escalation): boolean {
  return level === 1 && CATEGORIES.includes(category);
}

export function isOrphan({ bucket }: Finding): boolean {
  return bucket === "terminal" || bucket === "missing";
}

/** Older records name their project only in a line of their detail. */
export function projectOf({ project_id: field, detail }: Escalation): string | undefined {
  return field?.trim() || /^[ \t]*project_id:(.*)/m.exec(detail)?.[1]?.trim() || undefined;
}

/** `statuses` is undefined for a project that we do not know. */
export function classify(record: Escalation, statuses: Statuses | undefined): Finding {
  const project = projectOf(record);
  if (project === undefined) return { bucket: "unresolvable", seen: "it names no project" };
  if (statuses === undefined) {
    return { bucket: "unresolvable", seen: `project ${project} is unknown; pass its --project-root` };
  }
  if (statuses instanceof Error) return { bucket: "errors", seen: statuses.message };
  const subject = `task ${record.task_id} of project ${project}`;
  const id = normaliseTaskId(record.task_id);
  // No row could ever have such an id, so its absence shows nothing.
  if (id === undefined) return { bucket: "unresolvable", seen: `${subject} is not a task number` };
  const [status, ...others] = statuses.get(id) ?? [];
  if (status === undefined) return { bucket: "missing", seen: `${subject} has no row in any tag` };
  if (others.length > 0) {
    return { bucket: "ambiguous", seen: `${subject} is ${[status, ...others].join(" or ")}, by tag` };
  }
  return { bucket: isTerminalStatus(status) ? "terminal" : "live", seen: `${subject} is ${status}` };
}

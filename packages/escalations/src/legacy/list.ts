import { UsageError } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { type Escalation, type Headline, STATUSES } from "@watchbill/shared/schemas/escalation";
import { notFound } from "../refusal.ts";
import { oldestFirst } from "../rules/order.ts";
import type { QueueFolder } from "../store/layout.ts";
import { readEscalation, scanAll, scanHeadlines, scanPending, skippingUnreadable } from "../store/read.ts";

export interface Filter {
  /** One status, or `all`. */
  status: string;
  task_id?: string;
  level?: number;
  agent_role?: string;
  /** The caller needs only the short fields. */
  compact?: boolean;
}

/** The matching records, oldest first. The archive is read only if it could hold one. */
export function listEscalations(
  queue: QueueFolder,
  { status, task_id, level, agent_role, compact }: Filter,
): Headline[] {
  if (![...STATUSES, "all"].includes(status)) {
    throw new UsageError(`invalid status ${JSON.stringify(status)}: expected ${STATUSES.join(", ")} or all`);
  }
  const matches = (record: Headline): boolean =>
    (status === "all" || record.status === status) &&
    (task_id === undefined || record.task_id === task_id) &&
    (level === undefined || record.level === level) &&
    (agent_role === undefined || record.agent_role === agent_role);
  const scanRoot = compact ? scanHeadlines : scanPending;
  const scan = status === "pending" ? scanRoot(queue) : scanAll(queue, matches);
  return oldestFirst(skippingUnreadable(scan).filter(matches));
}

export function getEscalation(queue: QueueFolder, id: string): Escalation {
  const record = readEscalation(queue, id);
  if (record === undefined) throw notFound(queue, id);
  return record;
}

/** What triage needs, without the fields that can fill an agent's context. */
export function compactRow(record: Headline): JsonObject {
  return {
    id: record.id,
    task_id: record.task_id,
    category: record.category,
    severity: record.severity,
    level: record.level,
    status: record.status,
    summary: record.summary,
    suggested_action: record.suggested_action,
    timestamp: record.timestamp,
    triaged_at: record.triaged_at,
    triaged_by: record.triaged_by,
    triage_note: record.triage_note,
    updated_at: record.updated_at,
    root_cause: record.root_cause,
    member_ids: record.members,
    pin_declared_by: record.pin_declared_by,
    policy_class: record.policy_class,
    claimed_at: record.claimed_at,
    claimed_by: record.claimed_by,
  };
}

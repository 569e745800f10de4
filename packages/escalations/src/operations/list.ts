import { UsageError } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { type Escalation, type Headline, STATUSES } from "@watchbill/shared/schemas/escalation";
import { type Context, type Queue, skippingUnreadable } from "@watchbill/storage";
import { notFound } from "../refusal.ts";
import { oldestFirst } from "../rules/order.ts";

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
export async function listEscalations(
  context: Context,
  queue: Queue,
  { status, task_id, level, agent_role, compact }: Filter,
): Promise<Headline[]> {
  if (![...STATUSES, "all"].includes(status)) {
    throw new UsageError(`invalid status ${JSON.stringify(status)}: expected ${STATUSES.join(", ")} or all`);
  }
  const matches = (record: Headline): boolean =>
    (status === "all" || record.status === status) &&
    (task_id === undefined || record.task_id === task_id) &&
    (level === undefined || record.level === level) &&
    (agent_role === undefined || record.agent_role === agent_role);
  const found = await (status !== "pending"
    ? queue.all(matches)
    : compact
      ? queue.headlines()
      : queue.pending());
  return oldestFirst(skippingUnreadable(found, context.warn).filter(matches));
}

export async function getEscalation(queue: Queue, id: string): Promise<Escalation> {
  const record = await queue.get(id);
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

// A cluster is one level-2 question that stands for several escalations with one root cause.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation, Headline } from "@watchbill/shared/schemas/escalation";
import { higherSeverity, isSeverity } from "@watchbill/shared/severity";
import { caseFold } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { withAmendment } from "./amendment.ts";
import { oldestFirst } from "./order.ts";
import type { Changes } from "./record.ts";

export interface Promotion {
  task_id: string;
  agent_role: string;
  member_ids: string[];
  root_cause: string;
  /** Stored as `detail`. */
  evidence: string;
  options: string[];
  summary: string;
  category?: string;
  severity?: string;
}

/** These file under a stand-in task, so a cluster of theirs must not be charged to a real one. */
const SENTINEL_ROLES = ["orchestrator-recovery-veto-streak", "orchestrator-offline-lane"];

/** The form in which root causes are compared. It is never stored. */
export function canonicalRootCause(cause: string): string {
  return caseFold(cause)
    .replace(/[^\p{L}\p{N}_]+/gu, " ")
    .trim();
}

/** The pending clusters with this cause, oldest first. */
export function clustersFor(cause: string, pending: readonly Headline[]): Headline[] {
  const canonical = canonicalRootCause(cause);
  return oldestFirst(
    pending.filter(({ level, root_cause }) => level === 2 && canonicalRootCause(root_cause) === canonical),
  );
}

/** The highest severity among the readable members, if any has one. Mere notices are not for a person. */
export function derivedSeverity(
  ids: readonly string[],
  members: ReadonlyMap<string, Escalation>,
): string | undefined {
  const severityOf = (id: string): string => members.get(id)?.severity.trim().toLowerCase() ?? "";
  const highest = ids.map(severityOf).reduce(higherSeverity, "");
  if (highest !== "info") return highest || undefined;
  throw new WatchbillError("info_only_cluster", "every readable member is info, which needs no person", {
    hint: "Give a severity to promote them anyway.",
    fields: {
      status: "refused",
      members: ids,
      unusable: ids.filter((id) => !isSeverity(severityOf(id))),
      derived_severity: highest,
    },
  });
}

export function checkSentinelTask(taskId: string, members: readonly Escalation[]): void {
  if (members.length === 0 || !members.every(({ agent_role }) => SENTINEL_ROLES.includes(agent_role))) return;
  const theirs = [...new Set(members.map((member) => member.task_id))].sort();
  if (theirs.includes(taskId)) return;
  throw new WatchbillError(
    "sentinel_task_id_required",
    `these members belong under task ${theirs.join(" or ")}`,
    {
      fields: { required_task_ids: theirs },
    },
  );
}

/** The changes that fold a promotion into a cluster, or undefined if it brings nothing new. */
export function withFold(cluster: Escalation, promotion: Promotion, now: number): Changes | undefined {
  const time = formatTimestamp(now);
  const present = new Set([cluster.id, ...cluster.members]);
  const added = promotion.member_ids.filter((id) => !present.has(id));
  const severity = higherSeverity(cluster.severity, promotion.severity ?? cluster.severity);
  const amendment = withAmendment(cluster, { ...promotion, detail: promotion.evidence }, now);
  const spellings = new Set([cluster.root_cause.trim(), ...cluster.root_cause_variants]);
  const spelling = promotion.root_cause.trim();
  if (added.length === 0 && severity === cluster.severity && !amendment && spellings.has(spelling))
    return undefined;
  return {
    ...amendment,
    severity,
    members: [...cluster.members, ...added],
    member_folded_at: { ...cluster.member_folded_at, ...Object.fromEntries(added.map((id) => [id, time])) },
    root_cause_variants: [...spellings.add(spelling)],
    updated_at: time,
  };
}

// Escalation ids are unique only within a queue, while decision ids are shared by the whole fleet.
import { sha256 } from "@watchbill/shared/digest";

/** The stored id for an id that is local to a project. `project` is already folded. */
export function qualifiedId(project: string, localId: string): string {
  return project === "" ? localId : `${project}-${localId}`;
}

/** A local id that no other queue can produce. `queueDir` is a canonical path. */
export function queueScopedId(queueDir: string, id: string): string {
  return `q${sha256(queueDir, 10)}-${id}`;
}

/**
 * The usual local id of an escalation's decision: the escalation's id in `data/escalations`,
 * `recon-<id>` in the reconciliation queue, and `queueScopedId` anywhere else. Projects with the same
 * name can both arrive at it, so file through `recordQuestion`, which gives the second its own.
 */
export function localDecisionId(queueDir: string, escalationId: string): string {
  if (queueDir.endsWith("/data/escalations")) return escalationId;
  if (queueDir.endsWith("/data/reconciliation/escalations")) return `recon-${escalationId}`;
  return queueScopedId(queueDir, escalationId);
}

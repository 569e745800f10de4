import { UsageError } from "@watchbill/shared/errors";
import { withLock } from "@watchbill/shared/lock";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import {
  canonicalRootCause,
  checkSentinelTask,
  clustersFor,
  derivedSeverity,
  type Promotion,
  withFold,
} from "../rules/cluster.ts";
import { checkCategory, checkSeverity } from "../rules/filing.ts";
import { checkKey } from "../store/counter.ts";
import { createEscalation } from "../store/create.ts";
import { checkId, queueLockPath } from "../store/layout.ts";
import { ensureQueue, type Queue } from "../store/locate.ts";
import { findEscalations, scanHeadlines, skippingUnreadable } from "../store/read.ts";
import { save } from "../store/rewrite.ts";
import { withFirstPending } from "../store/update.ts";
import { raiseAlarms } from "./alarms.ts";

export interface Promoted {
  id: string;
  status: "created" | "updated";
  members: string[];
  severity: string;
  amendment_recorded?: boolean;
  /** How many the cluster now holds. */
  amendments?: number;
}

const DEFAULT_CATEGORY = "design_concern";

/** Puts escalations before a person as one question, or adds them to the pending one with that cause. */
export async function promoteToL2(queue: Queue, given: Promotion): Promise<Promoted> {
  checkPromotion(given);
  const ids = [...new Set(given.member_ids)];
  const members = findEscalations(queue, ids).records;
  const promotion = { ...given, member_ids: ids, severity: given.severity ?? derivedSeverity(ids, members) };
  ensureQueue(queue);
  const { before, after } = await withLock(
    queueLockPath(queue),
    async (): Promise<{ before?: Escalation; after: Escalation }> =>
      (await fold(queue, promotion)) ?? { after: await create(queue, promotion, [...members.values()]) },
  );
  const cluster = { id: after.id, members: after.members, severity: after.severity };
  if (before === undefined) return { ...cluster, status: "created" };
  await raiseAlarms(queue, before, after);
  const amendment_recorded = after.amendments !== before.amendments;
  return { ...cluster, status: "updated", amendment_recorded, amendments: after.amendments.length };
}

function checkPromotion({ task_id, member_ids, root_cause, category, severity }: Promotion): void {
  if (member_ids.length === 0) throw new UsageError("a cluster needs at least one member id");
  if (canonicalRootCause(root_cause) === "") throw new UsageError("the root cause holds no letter or number");
  for (const id of member_ids) checkId(id, "a member id");
  checkKey(task_id);
  checkCategory(category ?? DEFAULT_CATEGORY);
  if (severity !== undefined) checkSeverity(severity);
}

function fold(
  queue: Queue,
  promotion: Promotion,
): Promise<{ before: Escalation; after: Escalation } | undefined> {
  const clusters = clustersFor(promotion.root_cause, skippingUnreadable(scanHeadlines(queue)));
  return withFirstPending(queue, clusters, (entry) => {
    const changes = withFold(entry.record, promotion, Date.now());
    return { before: entry.record, after: save(entry, changes) };
  });
}

function create(queue: Queue, promotion: Promotion, members: readonly Escalation[]): Promise<Escalation> {
  checkSentinelTask(promotion.task_id, members);
  return createEscalation(queue, {
    task_id: promotion.task_id,
    agent_role: promotion.agent_role,
    severity: promotion.severity ?? "blocking",
    category: promotion.category ?? DEFAULT_CATEGORY,
    summary: promotion.summary,
    detail: promotion.evidence,
    root_cause: promotion.root_cause.trim(),
    options: promotion.options,
    members: promotion.member_ids,
    level: 2,
  });
}

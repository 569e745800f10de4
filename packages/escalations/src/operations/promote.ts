import { UsageError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { type Context, checkId, idKeyOf, type Queue, skippingUnreadable } from "@watchbill/storage";
import {
  canonicalRootCause,
  checkSentinelTask,
  clustersFor,
  derivedSeverity,
  type Promotion,
  withFold,
} from "../rules/cluster.ts";
import { checkCategory, checkSeverity } from "../rules/filing.ts";
import { raiseAlarms } from "./alarms.ts";
import { createEscalation } from "./create.ts";
import { type Changed, changeFirstPending } from "./pending.ts";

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
export async function promoteToL2(context: Context, queue: Queue, given: Promotion): Promise<Promoted> {
  checkPromotion(given);
  const ids = [...new Set(given.member_ids)];
  const members = (await queue.getMany(ids)).records;
  const promotion = { ...given, member_ids: ids, severity: given.severity ?? derivedSeverity(ids, members) };
  const { before, after } = await queue.write(
    { queue: true },
    async (): Promise<{ before?: Escalation; after: Escalation }> =>
      (await fold(context, queue, promotion)) ?? {
        after: await create(context, queue, promotion, [...members.values()]),
      },
  );
  const cluster = { id: after.id, members: after.members, severity: after.severity };
  if (before === undefined) return { ...cluster, status: "created" };
  await raiseAlarms(context, queue, { before, after });
  const amendment_recorded = after.amendments !== before.amendments;
  return { ...cluster, status: "updated", amendment_recorded, amendments: after.amendments.length };
}

function checkPromotion({ task_id, member_ids, root_cause, category, severity }: Promotion): void {
  if (member_ids.length === 0) throw new UsageError("a cluster needs at least one member id");
  if (canonicalRootCause(root_cause) === "") throw new UsageError("the root cause holds no letter or number");
  for (const id of member_ids) checkId(id, "a member id");
  idKeyOf(task_id);
  checkCategory(category ?? DEFAULT_CATEGORY);
  if (severity !== undefined) checkSeverity(severity);
}

async function fold(
  { now, warn }: Context,
  queue: Queue,
  promotion: Promotion,
): Promise<Changed | undefined> {
  const clusters = clustersFor(promotion.root_cause, skippingUnreadable(await queue.headlines(), warn));
  return changeFirstPending(queue, clusters, (cluster) => withFold(cluster, promotion, now()));
}

function create(
  { now }: Context,
  queue: Queue,
  promotion: Promotion,
  members: readonly Escalation[],
): Promise<Escalation> {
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
    timestamp: formatTimestamp(now()),
  });
}

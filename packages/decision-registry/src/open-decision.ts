import { WatchbillError } from "@watchbill/shared/errors";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { callerRecordSlug } from "@watchbill/shared/session/links";
import type { Context, Queue } from "@watchbill/storage";
import { recordQuestions } from "./filing.ts";
import { refreshed } from "./parking.ts";
import { reopenCommand } from "./refiling.ts";
import { openRegistry, type Registry, updateDecision } from "./registry.ts";

export interface Parking {
  project?: string;
  /** Default: the escalation's summary. */
  text?: string;
  sessionId?: string;
}

/** Files the decision about a pending escalation, or refreshes it. One that has been closed throws. */
export async function ensureOpenDecision(
  context: Context,
  queue: Queue,
  escalation: Escalation,
  parking: Parking,
): Promise<Decision> {
  const registry = openRegistry(context);
  const question = {
    project: parking.project ?? queue.project ?? "",
    text: parking.text ?? escalation.summary,
    escalationsDir: queue.id,
    escalationId: escalation.id,
    taskId: escalation.task_id,
    severity: escalation.severity,
    options: escalation.options.length > 0 ? escalation.options : undefined,
    sessionId: parking.sessionId,
    recordSlug: await callerRecordSlug(),
  };
  const [filed] = await recordQuestions(registry, [question]);
  if (filed?.status !== "fulfilled") throw filed?.reason;
  const { key, warnings } = filed.value;
  for (const warning of warnings) context.warn(warning);
  await updateDecision(registry, key, (current) => refreshed(current, escalation, parking.text));
  return readBack(registry, key, queue, escalation.id);
}

/** The decision as a later reader will find it. Only an open one about this escalation will do. */
async function readBack(
  { decisions, spell }: Registry,
  key: string,
  queue: Queue,
  id: string,
): Promise<Decision> {
  const decision = await decisions.get(key);
  if (decision?.escalation_id !== id || spell.queue(decision.escalations_dir) !== queue.id) {
    throw new WatchbillError("not_on_record", `${key} is not the decision for ${id}`, {
      hint: "Another process may have replaced it. Nothing was excluded; park it again.",
    });
  }
  if (decision.state === "open") return decision;
  throw new WatchbillError(
    "decision_closed",
    `${id} is pending, but its decision ${decision.id} is ${decision.state}`,
    {
      hint: `Act on that ruling and resolve ${id}, or ask again with: ${reopenCommand(decision)}`,
    },
  );
}

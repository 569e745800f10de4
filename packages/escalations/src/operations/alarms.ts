// Signs that a cluster is absorbing more than it should. They are filed as ordinary escalations.
import { messageOf } from "@watchbill/shared/errors";
import type { Context, Queue } from "@watchbill/storage";
import { recentTruncations } from "../rules/amendment.ts";
import { fileEscalation } from "./file.ts";
import type { Changed } from "./pending.ts";

const OVERFOLD_SPELLINGS = 5;
const TRUNCATIONS_AN_HOUR = 3;
const TRUNCATION_TASK = "l2-amendment-truncation";

/** Call it with no lock held. The change is stored already, so a failure here only warns. */
export async function raiseAlarms(context: Context, queue: Queue, { before, after }: Changed): Promise<void> {
  const raise = (task_id: string, summary: string, detail: string): Promise<unknown> =>
    fileEscalation(context, queue, {
      task_id,
      summary,
      detail,
      agent_role: "escalation-server",
      category: "infra_issue",
      severity: "info",
    });
  const spellings = after.root_cause_variants;
  try {
    if (before.root_cause_variants.length < OVERFOLD_SPELLINGS && spellings.length >= OVERFOLD_SPELLINGS) {
      const summary = `${after.id} has absorbed ${spellings.length} spellings of its root cause`;
      await raise(
        "l2-root-cause-overfold",
        summary,
        `Check that these are one cause:\n${spellings.join("\n")}`,
      );
    }
    if (
      after.amendments_truncated > before.amendments_truncated &&
      (await isTruncationStorm(queue, context.now()))
    ) {
      const detail = `The latest was on ${after.id}. Something may be rewording one question in a loop.`;
      await raise(TRUNCATION_TASK, "Amendments keep pushing out older ones", detail);
    }
  } catch (error) {
    context.warn(`could not file an alarm about ${after.id}: ${messageOf(error)}`);
  }
}

async function isTruncationStorm(queue: Queue, now: number): Promise<boolean> {
  const { records } = await queue.pending();
  const alreadyRaised = records.some((record) => record.task_id === TRUNCATION_TASK);
  return !alreadyRaised && recentTruncations(records, now) >= TRUNCATIONS_AN_HOUR;
}

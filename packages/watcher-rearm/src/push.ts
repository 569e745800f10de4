import type { Push } from "@watchbill/push/ntfy/message";
import { sendPush } from "@watchbill/push/ntfy/publish";
import { redactTopicUrl } from "@watchbill/push/ntfy/topic";
import { note } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { severityRank } from "@watchbill/shared/severity";
import { firstCodePoints } from "@watchbill/shared/text";
import type { Context, Queue } from "@watchbill/storage";

const DETAIL_LENGTH = 500;

export interface Fired {
  queue: Queue;
  record: Escalation;
}

export function pushFor({ severity, task_id, category, summary, detail }: Escalation): Push {
  const blocks = severityRank(severity) >= severityRank("blocking");
  const addsDetail = detail !== "" && detail !== summary;
  return {
    title: `[${severity.toUpperCase()}] Task ${task_id}: ${category}`,
    message: addsDetail ? `${summary}\n\n${firstCodePoints(detail, DETAIL_LENGTH)}` : summary,
    priority: blocks ? "urgent" : "default",
    tags: [blocks ? "rotating_light" : "information_source"],
  };
}

/** The record has been printed and is still pending, so a dropped push changes no exit code. */
export async function pushEscalation(context: Context, url: string, { queue, record }: Fired): Promise<void> {
  try {
    const { pushAsQuestion } = await import("@watchbill/push/other-senders");
    if (!(await pushAsQuestion(context, url, ["esc", queue.id, record.id])))
      await sendPush(url, pushFor(record));
  } catch (error) {
    note(
      `ERROR: WATCHER_NTFY_OUTCOME: FAILED esc=${record.id} url=${redactTopicUrl(url)}: ${messageOf(error)}`,
    );
  }
}

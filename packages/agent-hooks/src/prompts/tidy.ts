// What prompts leave behind. A command may hold a secret, so it is not kept for long.

import { markCollected } from "@watchbill/escalations/asking/collect";
import { type FiledQuestion, readQuestions } from "@watchbill/escalations/asking/find";
import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { withdraw } from "@watchbill/escalations/asking/withdraw";
import { codeOf } from "@watchbill/shared/errors";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";

const KEPT_FOR = 2 * DAY;

/** Cuts old prompts down to their headlines, in every project. */
export async function forgetOldPrompts(context: Context): Promise<void> {
  if (!(await context.storage.mayRule())) return;
  const cutoff = context.now() - KEPT_FOR;
  for (const queue of (await context.storage.queues.list()).records) {
    if (queue.kind !== "prompts") continue;
    await closeAbandoned(context, queue, cutoff);
    // Even with no old prompt, a killed hook may have left its command in a temporary file.
    await queue.prune(cutoff, true);
  }
}

/** A hook that was killed outright leaves its question behind. No surface shows it, and this closes it. */
export async function closeAbandoned(context: Context, queue: Queue, askedBefore: number): Promise<void> {
  const abandoned = (await queue.openAsks()).filter(
    (ask) => !hasLiveWaiter(ask, context.now()) && (parseTimestamp(ask.asked_at) ?? 0) < askedBefore,
  );
  for (const question of (await readQuestions(context, queue, abandoned)).questions)
    await closePrompt(context, question);
}

export async function closePrompt(context: Context, question: FiledQuestion): Promise<void> {
  const { queue, record } = question;
  if ((await queue.getAsks([record.id])).get(record.id)?.collected) return;
  try {
    await withdraw(context, question);
  } catch (error) {
    if (codeOf(error) !== "already_closed") throw error;
    await markCollected(context, queue, record.id, { as: "done", by: "its prompt had ended" });
  }
}

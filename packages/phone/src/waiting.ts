// What other surfaces call. With no push address, it reads the settings and loads nothing more.
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { type WaitOptions, waitForAnswer } from "@watchbill/escalations/asking/wait";
import { pushQuestion, pushSoon } from "@watchbill/push/background";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { readSettings } from "@watchbill/shared/settings";
import { SECOND } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";

/** A shorter wait could end before the stream has replayed the taps that were made earlier. */
const SHORT_WAIT = 5 * SECOND;

/** `waitForAnswer`, for a question that may be answered on a phone. It is pushed now if it has not been. */
export async function waitWithPhone(
  context: Context,
  question: FiledQuestion,
  options: WaitOptions = {},
): Promise<FiledQuestion> {
  const { timeout = Number.POSITIVE_INFINITY } = options;
  const wait = (): Promise<FiledQuestion> => waitForAnswer(context, question, options);
  if (isClosed(question.record) || !isPushing()) return wait();
  if (timeout < SHORT_WAIT) await catchUpWithPhone(context);
  pushQuestion(question);
  return timeout === 0 ? wait() : whileListening(context, wait);
}

/** Runs `work`. Meanwhile this process offers to hear taps and to retry pushes, for the whole host. */
export async function whileListening<Result>(context: Context, work: () => Promise<Result>): Promise<Result> {
  if (!isPushing()) return work();
  const release = (await import("./listener.ts")).startListening(context);
  try {
    return await work();
  } finally {
    release();
    // Whoever answered may have been unable to clear the notification.
    pushSoon([]);
  }
}

/** Applies the taps that were made while nothing was running. What is still to be pushed goes afterwards. */
export async function catchUpWithPhone(context: Context): Promise<void> {
  if (!isPushing()) return;
  await (await import("./listener.ts")).catchUp(context);
  pushSoon([]);
}

export function isPushing(): boolean {
  try {
    const { ntfy_url, notify_command } = readSettings();
    return Boolean(ntfy_url || notify_command);
  } catch {
    // Broken settings must not keep an agent from its answer.
    return false;
  }
}

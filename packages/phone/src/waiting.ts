import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { type WaitOptions, waitForAnswer } from "@watchbill/escalations/asking/wait";
import { pushQuestion } from "@watchbill/push/background";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { SECOND } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { catchUpWithPhone, isPushing, whileListening } from "./listening.ts";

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

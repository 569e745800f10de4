import { recordSession } from "@watchbill/escalations/asking/sessions";
import { note, type Outcome } from "@watchbill/shared/cli";
import { SECOND } from "@watchbill/shared/time";
import { onceReachable } from "@watchbill/storage";
import { findCallersQuestion } from "../find-question.ts";
import type { AskingOptions } from "../flags.ts";
import { waitAndPrint } from "../hand-over.ts";
import { openQueue } from "../open-queue.ts";

export async function run(options: AskingOptions & { timeout?: number }, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options, true);
  await recordSession(context);
  const timeout = (options.timeout ?? Number.POSITIVE_INFINITY) * SECOND;
  const question = await onceReachable(context, () => findCallersQuestion(context, queue, options, id), {
    timeout,
  });
  return waitAndPrint(context, question, {
    ...options,
    waitFor: timeout,
    onWaiting: () => note(`waiting for ${id}`),
  });
}

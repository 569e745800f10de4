import { withdraw } from "@watchbill/escalations/asking/withdraw";
import type { Outcome } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { findCallersQuestion } from "../find-question.ts";
import { openQueue } from "../open-queue.ts";

export async function run(options: QueueOptions, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const withdrawn = await withdraw(context, await findCallersQuestion(context, queue, options, id));
  return { output: confirmation(withdrawn, `Withdrew ${id}.`) };
}

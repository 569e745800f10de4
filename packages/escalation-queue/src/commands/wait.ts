import { endOfWait } from "@watchbill/escalations/asking/delivery";
import { holderOf } from "@watchbill/escalations/asking/holder";
import { waitForAnswer } from "@watchbill/escalations/asking/wait";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { note, type Outcome } from "@watchbill/shared/cli";
import { findWorktree } from "@watchbill/shared/project/root";
import { SECOND } from "@watchbill/shared/time";

export async function run(options: QueueOptions & { timeout?: number }, id: string): Promise<Outcome> {
  const queue = await locateQueue(options);
  // Found now, since the folder may be gone by the time the answer comes.
  const worktree = findWorktree();
  const holder = holderOf(queue, otherQueues(queue, options), id, worktree);
  const record = await waitForAnswer(holder, id, {
    timeout: (options.timeout ?? Number.POSITIVE_INFINITY) * SECOND,
    onWaiting: () => note(`waiting for ${id}`),
  });
  return endOfWait(holder, record, worktree);
}

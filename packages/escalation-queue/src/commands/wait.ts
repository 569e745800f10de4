import { note, type Outcome } from "@watchbill/shared/cli";
import { findWorktree } from "@watchbill/shared/project/root";
import { SECOND } from "@watchbill/shared/time";
import { endOfWait } from "../asking/delivery.ts";
import { holderOf } from "../asking/holder.ts";
import { waitForAnswer } from "../asking/wait.ts";
import { locateQueue, type QueueOptions } from "../store/locate.ts";
import { otherQueues } from "../store/other-queues.ts";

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

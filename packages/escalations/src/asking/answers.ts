import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import { oldestFirst } from "../rules/order.ts";
import type { QueueFolder } from "../store/layout.ts";
import { findEscalations } from "../store/read.ts";
import { markCollected, readReceipt, receiptsOf } from "../store/receipts.ts";
import { clusterRulings } from "./cluster-rulings.ts";

/** The closed records that this worktree asked for and has not collected, oldest first. It writes nothing. */
export function uncollectedAnswers(queues: readonly QueueFolder[], worktree: string): Escalation[] {
  return oldestFirst(queues.flatMap((queue) => uncollectedQuestions(queue, worktree))).filter(isClosed);
}

function uncollectedQuestions(queue: QueueFolder, worktree: string): Escalation[] {
  const receipts = receiptsOf(queue, worktree, "open");
  const { records, unreadable } = findEscalations(
    queue,
    receipts.map(({ id }) => id),
  );
  const questions = receipts.flatMap(({ id, asked_at }) => {
    const record = records.get(id);
    if (record?.timestamp === asked_at) return record;
    warn(unreadable.get(id)?.reason ?? `the question ${id} is not in ${queue.dir}; ask it again`);
    return [];
  });
  const oldest = oldestFirst(questions).find(isPending);
  return oldest === undefined ? questions : questions.map(clusterRulings(queue, oldest.timestamp));
}

/**
 * Notes that a closed record has reached the worktree that asked. Call it only once the answer is
 * delivered. For an open record, another queue's record or any other worktree, it does nothing.
 */
export function collectAnswer(queue: QueueFolder, record: Escalation, worktree: string): void {
  if (!isClosed(record)) return;
  try {
    const receipt = readReceipt(queue, record.id, "open");
    if (receipt?.worktree === worktree && receipt.asked_at === record.timestamp)
      markCollected(queue, receipt);
  } catch (error) {
    // The caller has its answer, and a failure now would read as a dismissal.
    warn(`the answer to ${record.id} may be offered again, as it cannot be marked: ${messageOf(error)}`);
  }
}

import { lines, type Outcome, report } from "@watchbill/shared/cli";
import { findWorktree } from "@watchbill/shared/project/root";
import { uncollectedAnswers } from "../asking/answers.ts";
import { answerLines, collectOnceDelivered } from "../asking/delivery.ts";
import { locateQueue, type QueueOptions } from "../store/locate.ts";
import { otherQueues } from "../store/other-queues.ts";

export async function run(options: QueueOptions & { peek?: boolean; text?: boolean }): Promise<Outcome> {
  const queue = await locateQueue(options);
  const worktree = findWorktree();
  const queues = [queue, ...otherQueues(queue, options)];
  const answers = uncollectedAnswers(queues, worktree);
  const text = answers.flatMap(answerLines);
  return {
    output: options.text
      ? lines(text, answers)
      : report(answers, () => text.join("\n") || "No new answers for this worktree."),
    afterwards: options.peek ? undefined : collectOnceDelivered(queues, answers, worktree),
  };
}

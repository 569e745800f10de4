import { uncollectedAnswers } from "@watchbill/escalations/asking/answers";
import { answerLines, collectOnceDelivered } from "@watchbill/escalations/asking/delivery";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { lines, type Outcome, report } from "@watchbill/shared/cli";
import { findWorktree } from "@watchbill/shared/project/root";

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

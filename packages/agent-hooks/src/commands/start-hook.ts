import { uncollectedAnswers } from "@watchbill/escalations/asking/answers";
import { collectOnceDelivered } from "@watchbill/escalations/asking/delivery";
import { locateQueue } from "@watchbill/escalations/store/locate";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { findProjectRoot, findWorktree } from "@watchbill/shared/project/root";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { greetWith } from "../greeting.ts";

export async function run(): Promise<Outcome> {
  const { cwd, agent_id } = await readHookEvent();
  const queue = await locateQueue({ projectRoot: findProjectRoot(undefined, cwd) });
  const worktree = findWorktree(cwd);
  const queues = [queue, ...otherQueues(queue)];
  // What a subagent collects never reaches the session that asked.
  const greeting = greetWith(agent_id ? [] : uncollectedAnswers(queues, worktree));
  return {
    output: lines(greeting.lines, greeting.shown),
    afterwards: collectOnceDelivered(queues, greeting.shown, worktree),
  };
}

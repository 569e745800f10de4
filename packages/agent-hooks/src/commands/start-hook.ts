import { beginCollecting } from "@watchbill/escalations/asking/collect";
import { callerQueues, ownQuestions } from "@watchbill/escalations/asking/find";
import { answersLeftBehind, takenAnswers } from "@watchbill/escalations/asking/news";
import { replyOf } from "@watchbill/escalations/asking/reply";
import { recordSession } from "@watchbill/escalations/asking/sessions";
import { catchUpWithPhone } from "@watchbill/phone/listening";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { contextOf, type HookOptions } from "../event.ts";
import { greetWith, leftBehindLine } from "../greeting.ts";

export async function run({ client }: Partial<HookOptions>): Promise<Outcome> {
  const event = await readHookEvent();
  // What a subagent is told never reaches its session, and one that is starting has asked nothing.
  if (event.agent_id) return { output: lines([], []) };
  const context = await contextOf(event, client);
  await recordSession(context);
  await catchUpWithPhone(context);
  const queue = await context.storage.queues.locate({ projectRoot: findProjectRoot(undefined, event.cwd) });
  const queues = await callerQueues(context, queue);
  const [own, taken, leftBehind] = await Promise.all([
    ownQuestions(context, queues),
    takenAnswers(context),
    answersLeftBehind(context, queues),
  ]);

  const closed = own.filter(({ record }) => isClosed(record));
  const { answers, finish } = await beginCollecting(context, closed);
  const uncollected = answers.filter(({ ask }) => !ask?.collected);
  const { lines: text, shown } = greetWith(uncollected, [...taken.lines, ...leftBehindLine(leftBehind)]);
  return {
    output: lines(
      text,
      shown.map((answered) => ({ ...answered.record, ...replyOf(answered) })),
    ),
    afterwards: async (delivered) => {
      await finish(delivered ? shown : []);
      if (delivered) await taken.told();
    },
  };
}

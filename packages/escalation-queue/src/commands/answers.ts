import { beginCollecting } from "@watchbill/escalations/asking/collect";
import { callerQueues, ownQuestions } from "@watchbill/escalations/asking/find";
import { takenAnswers } from "@watchbill/escalations/asking/news";
import { type Answered, readAnswers } from "@watchbill/escalations/asking/read-answers";
import { answerLines } from "@watchbill/escalations/asking/reply";
import { recordSession } from "@watchbill/escalations/asking/sessions";
import { catchUpWithPhone } from "@watchbill/phone/listening";
import { lines, note, type Outcome, type Output, report } from "@watchbill/shared/cli";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import type { QueueOptions } from "@watchbill/storage";
import { hasSessionGone, recordWithReply } from "../hand-over.ts";
import { openQueue } from "../open-queue.ts";

export async function run(options: QueueOptions & { peek?: boolean; text?: boolean }): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  if (!options.peek) await catchUpWithPhone(context);
  const own = await ownQuestions(context, await callerQueues(context, queue, options));
  const closed = own.filter(({ record }) => isClosed(record));
  const taken = await takenAnswers(context);
  for (const line of taken.lines) note(line);
  if (options.peek) return { output: describe(await readAnswers(context, closed), options.text) };

  await recordSession(context);
  const isGone = await hasSessionGone(context);
  const { answers, finish } = await beginCollecting(context, closed);
  const uncollected = answers.filter(({ ask }) => !ask?.collected);
  return {
    output: describe(uncollected, options.text),
    afterwards: async (delivered) => {
      await finish(delivered && !isGone ? uncollected : []);
      if (delivered && !isGone) await taken.told();
    },
  };
}

function describe(answers: readonly Answered[], asText: boolean | undefined): Output {
  const text = answers.flatMap(answerLines);
  const records = answers.map(recordWithReply);
  return asText ? lines(text, records) : report(records, () => text.join("\n") || "No new answers.");
}

import { ask } from "@watchbill/escalations/asking/ask";
import type { Question } from "@watchbill/escalations/asking/question";
import { replyOf } from "@watchbill/escalations/asking/reply";
import { pushQuestion } from "@watchbill/push/background";
import { note, type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { saveCheckoutId } from "@watchbill/shared/project/identity";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { oneLine, shellQuote } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import { type AskingOptions, printsRecords } from "../flags.ts";
import { openQueue } from "../open-queue.ts";

interface Options
  extends AskingOptions,
    Pick<Question, "detail" | "taskId" | "severity" | "key" | "recommend" | "multi"> {
  option?: string[];
  wait?: boolean;
  timeout?: number;
}

export async function run(options: Options, text: string): Promise<Outcome> {
  const { option, taskId, severity, key, recommend, multi, wait } = options;
  if (options.timeout !== undefined && !wait) throw new UsageError("--timeout needs --wait");
  if (text === "-" && options.detail === "-") {
    throw new UsageError("only one of the question and --detail can come from stdin");
  }
  const timeout = wait ? (options.timeout ?? Number.POSITIVE_INFINITY) * SECOND : 0;
  const texts = {
    question: await textOrStdin(text),
    detail: await textOrStdin(options.detail),
    options: option,
  };
  const question = { ...texts, taskId, severity, key, recommend, multi, waitFor: timeout };

  const { context, queue } = await openQueue(options, wait);
  const others = options.queueDir === undefined ? await context.storage.queues.others(queue) : [];
  const asked = await ask(context, queue, question, others);
  saveCheckoutId(context.caller.worktree);
  const { record, joined } = asked;
  if (wait) note(record.id);
  if (wait || isClosed(record)) {
    const { waitAndPrint } = await import("../hand-over.ts");
    return waitAndPrint(context, asked, { ...options, waitFor: timeout, joined });
  }
  if (joined) pushQuestion(asked);
  const { id, status, level } = record;
  return {
    output: report(
      printsRecords(options) ? { id, status, level, joined } : { ...replyOf(asked), joined },
      () =>
        oneLine(
          `${joined ? "Already asked" : "Asked"}. For the answer: ${options.binary} wait ${shellQuote(id)}`,
        ),
    ),
  };
}

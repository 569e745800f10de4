import {
  type Asked,
  askHuman,
  pushQuestion,
  type Question,
  waitForAnswer,
} from "@watchbill/escalations/asking";
import { endOfWait } from "@watchbill/escalations/asking/delivery";
import { locateQueue, type Queue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { note, type Outcome, report, textOrStdin, warn } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { findWorktree } from "@watchbill/shared/project/root";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { oneLine, shellQuote } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";

interface Options extends QueueOptions, Pick<Question, "detail" | "taskId" | "severity" | "key"> {
  option?: string[];
  wait?: boolean;
  timeout?: number;
}

export async function run(options: Options, question: string): Promise<Outcome> {
  const { option, taskId, severity, key, wait, timeout = Number.POSITIVE_INFINITY } = options;
  if (options.timeout !== undefined && !wait) throw new UsageError("--timeout needs --wait");
  if (question === "-" && options.detail === "-") {
    throw new UsageError("only one of the question and --detail can come from stdin");
  }
  const queue = await locateQueue(options);
  const worktree = findWorktree();
  const text = { question: await textOrStdin(question), detail: await textOrStdin(options.detail) };
  const ask = { worktree, ...text, options: option, taskId, severity, key };
  const asked = await askHuman(queue, ask, otherQueues(queue, options));
  const { record, joined, holder } = asked;
  if (oneLine(record.summary) !== oneLine(text.question)) {
    warn(`this key already names ${record.id}, which asks: ${record.summary}`);
  }
  if (wait) note(record.id);
  if (isClosed(record)) return endOfWait(holder, record, worktree);
  if (wait) return endOfWait(holder, await pushAndWait(queue, asked, timeout * SECOND), worktree);

  const { id, status, level } = record;
  return {
    output: report({ id, status, level, joined }, () =>
      oneLine(
        `${joined ? "Already asked" : "Asked"}. For the answer: escalation-queue wait ${shellQuote(id)}`,
      ),
    ),
    afterwards: () => pushQuestion(queue, asked),
  };
}

// Both at once, so that a slow push server cannot hold back an answer.
async function pushAndWait(queue: Queue, asked: Asked, timeout: number): Promise<Escalation> {
  const answered = new AbortController();
  const pushing = pushQuestion(queue, asked, answered.signal);
  const record = await waitForAnswer(asked.holder, asked.record.id, { timeout });
  if (isClosed(record)) answered.abort();
  else await pushing;
  return record;
}

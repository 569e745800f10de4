// How the verbs hand over an answer.
import { type Outcome, report } from "@watchbill/shared/cli";
import { EXIT, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { oneLine, plainText, shellQuote } from "@watchbill/shared/text";
import type { QueueFolder } from "../store/layout.ts";
import { collectAnswer } from "./answers.ts";

/** Each line of a record's text is indented, so none can pass for a heading or a label. */
export function answerLines(record: Escalation): string[] {
  const { id, status, resolved_by, summary, options, resolution } = record;
  const labelled = (label: string, text: string): string[] =>
    plainText(text)
      .split("\n")
      .map((line, index) => `  ${(index === 0 ? label : "").padEnd(10)}${line}`.trimEnd());
  return [
    oneLine(`${id} ${status}${resolved_by ? ` by ${resolved_by}` : ""}`),
    ...labelled("Question:", summary),
    ...options.flatMap((option) => labelled("Option:", option)),
    ...labelled("Answer:", resolution || "(none given)"),
  ];
}

export function collectOnceDelivered(
  queues: readonly QueueFolder[],
  records: readonly Escalation[],
  worktree: string,
): Outcome["afterwards"] {
  return (delivered) => {
    if (!delivered) return;
    for (const queue of queues) for (const record of records) collectAnswer(queue, record, worktree);
  };
}

/** The end of a wait: the closed record, or a timeout if it is still open. */
export function endOfWait(queue: QueueFolder, record: Escalation, worktree: string): Outcome {
  const { id, status } = record;
  if (!isClosed(record)) {
    throw new WatchbillError("timed_out", `${id} has no answer yet`, {
      exitCode: EXIT.timedOut,
      hint: `It stays open. Repeat this command, or run \`escalation-queue wait ${shellQuote(id)}\`.`,
      fields: { id, status },
    });
  }
  return {
    output: report(record, () => answerLines(record).join("\n")),
    exitCode: status === "resolved" ? EXIT.done : EXIT.failed,
    afterwards: collectOnceDelivered([queue], [record], worktree),
  };
}

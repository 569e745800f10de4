// How the verbs give an agent its answers.
import { beginCollecting } from "@watchbill/escalations/asking/collect";
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import type { Answered } from "@watchbill/escalations/asking/read-answers";
import { answerLines, replyOf, wasTaken } from "@watchbill/escalations/asking/reply";
import { readSession } from "@watchbill/escalations/asking/sessions";
import { waitWithPhone } from "@watchbill/phone/waiting";
import { hurryPushes } from "@watchbill/push/background";
import { type Outcome, report } from "@watchbill/shared/cli";
import { EXIT, WatchbillError } from "@watchbill/shared/errors";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { isOrphan, isRunning } from "@watchbill/shared/session/processes";
import { shellQuote } from "@watchbill/shared/text";
import { type Context, onceReachable } from "@watchbill/storage";
import { type AskingOptions, printsRecords } from "./flags.ts";

interface WaitOptions extends AskingOptions {
  /** In milliseconds. */
  waitFor: number;
  onWaiting?: () => void;
  joined?: boolean;
}

export function recordWithReply(answered: Answered): object {
  return { ...answered.record, ...replyOf(answered) };
}

/** Waits, and gives the answer, or a timeout if the question is still open. */
export async function waitAndPrint(
  context: Context,
  asked: FiledQuestion,
  options: WaitOptions,
): Promise<Outcome> {
  const { waitFor, onWaiting, joined } = options;
  const question = await waitWithPhone(context, asked, { timeout: waitFor, onWaiting });
  const { id, status } = question.record;
  if (!isClosed(question.record)) {
    throw new WatchbillError("timed_out", `${id} has no answer yet`, {
      exitCode: EXIT.timedOut,
      hint: `It stays open. Repeat this command, or run \`${options.binary} wait ${shellQuote(id)}\`.`,
      fields: {
        ...(printsRecords(options) ? { id, status } : { ...replyOf(question), joined }),
        timed_out: true,
      },
    });
  }
  hurryPushes();
  const isGone = await hasSessionGone(context);
  const { answers, finish } = await onceReachable(context, () => beginCollecting(context, [question]), {
    timeout: waitFor,
  });
  const answered = answers[0] as Answered;
  const value = printsRecords(options)
    ? recordWithReply(answered)
    : { ...replyOf(answered), joined, timed_out: false };
  return {
    output: report(value, () => answerLines(answered).join("\n")),
    exitCode: answered.record.status === "resolved" && !wasTaken(answered) ? EXIT.done : EXIT.failed,
    afterwards: (delivered) => finish(delivered && !isGone ? answers : []),
  };
}

/** A command that was left in the background can outlive its session. Nobody reads what it prints then. */
export async function hasSessionGone(context: Context): Promise<boolean> {
  const { session, pid } = context.caller;
  if (session === null) return false;
  if (pid === null ? isOrphan() : !isRunning(pid)) return true;
  return Boolean((await readSession(context, context.caller).catch(() => undefined))?.ended_at);
}

import { ask } from "@watchbill/escalations/asking/ask";
import { beginCollecting } from "@watchbill/escalations/asking/collect";
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { type Reply, replyOf } from "@watchbill/escalations/asking/reply";
import { recordSession } from "@watchbill/escalations/asking/sessions";
import { withdraw } from "@watchbill/escalations/asking/withdraw";
import { waitWithPhone } from "@watchbill/phone/waiting";
import { pushQuestion } from "@watchbill/push/background";
import { saveCheckoutId } from "@watchbill/shared/project/identity";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { SECOND } from "@watchbill/shared/time";
import { type Context, onceReachable } from "@watchbill/storage";
import * as z from "zod/mini";
import { callerParameters, findForCall, openForCaller, rememberFolder } from "./caller.ts";
import { type Call, escalationId, optional, required, type Tool, tool } from "./tool.ts";

/** Clients commonly give up on a call after a minute. */
const DEFAULT_WAIT = 45;
const LONGEST_WAIT = 600;

const seconds = z.number().check(z.gte(0));
const asTimeout = (given: number): number => Math.min(given, LONGEST_WAIT) * SECOND;

/** An answer is collected only once the reply that carries it has been sent. */
async function replyTo(context: Context, question: FiledQuestion, call: Call): Promise<Reply> {
  if (!isClosed(question.record)) return replyOf(question);
  const { answers, finish } = await beginCollecting(context, [question]);
  void call.replied().then((delivered) => finish(delivered ? answers : []));
  return replyOf(answers[0] ?? question);
}

export const askingTools: Tool[] = [
  tool("ask_human", {
    description:
      "Ask a person for a decision, an approval or a fact that you cannot find out. While the reply's `status` is " +
      "pending, call wait_for_answer with its `id`. Asking again is safe: it joins your pending question, or " +
      "returns an answer that you missed.",
    effect: "adds",
    parameters: {
      question: required(z.string(), "One question that makes sense without your context"),
      options: optional(z.array(z.string()), "The possible answers. They are labelled A, B, C in order"),
      recommend: optional(z.string(), "The label of the option that you would choose"),
      multi: optional(z.boolean(), "Several options may be chosen"),
      detail: optional(z.string(), "What the person needs to know to answer, as Markdown"),
      timeout_seconds: optional(
        seconds,
        `Wait this long for the answer; ${DEFAULT_WAIT} is safe. Default: 0`,
      ),
      task_id: optional(z.string(), "The task that it is about"),
      severity: optional(z.string(), "info, blocking (default), critical or urgent"),
      key: optional(
        z.string(),
        "Rarely needed. Keeps the answer for later asks of this question with this key",
      ),
      ...callerParameters,
    },
    run: async ({ task_id, severity, timeout_seconds, ...given }, call) => {
      const { context, queue } = await openForCaller(given, call);
      const others =
        call.queueOptions.queueDir === undefined ? await context.storage.queues.others(queue) : [];
      const waitFor = asTimeout(timeout_seconds ?? 0);
      const question = { ...given, taskId: task_id, severity: severity?.toLowerCase(), waitFor };
      const asked = await ask(context, queue, question, others);
      saveCheckoutId(context.caller.worktree);
      rememberFolder(asked, context, call);
      if (asked.joined) pushQuestion(asked);
      const latest =
        waitFor > 0 ? await waitWithPhone(context, asked, { timeout: waitFor, signal: call.signal }) : asked;
      const timed_out = waitFor > 0 && !isClosed(latest.record);
      return { ...(await replyTo(context, latest, call)), joined: asked.joined, timed_out };
    },
  }),

  tool("wait_for_answer", {
    description:
      "Wait for the answer to your question. It is in `resolution`, with any chosen options in `choices`, and it " +
      "answers the wording in `question`. Status dismissed is not a go-ahead. If `timed_out` is true, nobody has " +
      "answered: call again. Heed any `notice`.",
    effect: "adds",
    parameters: {
      escalation_id: escalationId,
      timeout_seconds: optional(seconds, `Default: ${DEFAULT_WAIT}. At most ${LONGEST_WAIT}`),
      ...callerParameters,
    },
    run: async ({ timeout_seconds = DEFAULT_WAIT, ...given }, call) => {
      const wait = { timeout: asTimeout(timeout_seconds), signal: call.signal };
      const { context, question } = await onceReachable(call.context, () => findForCall(given, call), wait);
      await recordSession(context);
      const latest = await waitWithPhone(context, question, wait);
      return { ...(await replyTo(context, latest, call)), timed_out: !isClosed(latest.record) };
    },
  }),

  tool("withdraw_question", {
    description: "Take back a question of your own that no longer needs an answer.",
    effect: "adds",
    parameters: { escalation_id: escalationId, ...callerParameters },
    run: async (given, call) => {
      const { context, question } = await findForCall(given, call);
      return withdraw(context, question);
    },
  }),
];

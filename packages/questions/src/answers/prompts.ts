// What sets an answer to a client's own prompt apart. A prompt whose hook has gone is never listed.

import { hasLiveWaiter, runsUnderAsker } from "@watchbill/escalations/asking/sessions";
import { isApproval, type PromptKind, promptRefusal } from "@watchbill/escalations/rules/prompts";
import type { Option } from "@watchbill/escalations/wording";
import type { Context } from "@watchbill/storage";
import type { Question } from "../model.ts";
import type { Answer, AnswerOptions, Problem } from "./model.ts";

export function promptProblem(
  context: Context,
  kind: PromptKind,
  { ask }: Question,
  { inBulk }: Answer,
  chosen: readonly Option[],
  { surface, recordOnly }: AnswerOptions,
): Problem | undefined {
  if (isApproval(kind) && inBulk) {
    return { code: "not_in_bulk", message: "a permission or a plan is answered alone, by its own number" };
  }
  const message = promptRefusal({
    kind,
    labels: chosen.map(({ label }) => label),
    surface: recordOnly ? "resolve-answers" : surface,
    inAgentSession: context.caller.session !== null || (ask !== undefined && runsUnderAsker(ask)),
    waiting: ask !== undefined && hasLiveWaiter(ask, context.now()),
  });
  return message === undefined ? undefined : { code: "refused", message };
}

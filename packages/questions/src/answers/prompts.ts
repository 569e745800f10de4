// What sets an answer to a client's own prompt apart. A prompt whose hook has gone is never listed.

import { hasLiveWaiter, runsUnderAsker } from "@watchbill/escalations/asking/sessions";
import {
  ALLOW_LABEL,
  isApproval,
  type PromptKind,
  promptRefusal,
} from "@watchbill/escalations/rules/prompts";
import type { Option } from "@watchbill/escalations/wording";
import { isBlank } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";
import type { Question } from "../model.ts";
import type { Answer, AnswerOptions, Problem } from "./model.ts";

export function promptProblem(
  context: Context,
  kind: PromptKind,
  { ask }: Question,
  { inBulk, note }: Answer,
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
  if (message !== undefined) return { code: "refused", message };
  // The client takes no message with an approval, so a condition would be lost.
  if (isApproval(kind) && chosen.some(({ label }) => label === ALLOW_LABEL) && !isBlank(note)) {
    const ways = "approve it without one, or deny it and say what you want instead";
    return { code: "note_not_carried", message: `a note on an approval cannot reach the agent; ${ways}` };
  }
  return undefined;
}

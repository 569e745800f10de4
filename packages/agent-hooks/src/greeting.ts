// What a starting agent is told. Whatever a hook prints past the limit is cut, and a cut answer must not
// count as collected, so each answer is shown whole or not at all.

import { answerLines } from "@watchbill/escalations/asking/delivery";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { HOOK_OUTPUT_LIMIT } from "@watchbill/shared/session/hook";
import { counted } from "@watchbill/shared/text";

const HEADING = "Questions that were asked in this worktree have been closed since:";

export interface Greeting {
  lines: string[];
  shown: Escalation[];
}

const pointerTo = (left: number): string =>
  `Run \`escalation-queue answers\` for ${counted(left, "answer")} to this worktree that did not fit here.`;

const lengthOf = (lines: readonly string[]): number => lines.join("\n").length + 1;

export function greetWith(answers: readonly Escalation[]): Greeting {
  let room = HOOK_OUTPUT_LIMIT - lengthOf([HEADING, pointerTo(answers.length)]);
  // None jumps the line, since a later answer may revise an earlier one.
  const shown: Escalation[] = [];
  for (const answer of answers) {
    room -= lengthOf(answerLines(answer));
    if (room < 0) break;
    shown.push(answer);
  }
  const lines = shown.length > 0 ? [HEADING, ...shown.flatMap(answerLines)] : [];
  if (shown.length < answers.length) lines.push(pointerTo(answers.length - shown.length));
  return { lines, shown };
}

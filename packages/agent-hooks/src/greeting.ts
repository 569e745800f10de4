// What a starting agent is told. Whatever a hook prints past the limit is cut, and a cut answer must not
// count as collected, so each answer is shown whole or not at all.

import type { Answered } from "@watchbill/escalations/asking/read-answers";
import { answerLines } from "@watchbill/escalations/asking/reply";
import { HOOK_OUTPUT_LIMIT } from "@watchbill/shared/session/hook";
import { counted, oneLine } from "@watchbill/shared/text";

const HEADING = "Questions that you asked have been closed since:";

export interface Greeting {
  lines: string[];
  shown: Answered[];
}

const pointerTo = (left: number): string =>
  `Run \`escalation-queue answers\` for ${counted(left, "answer")} that did not fit here.`;

const lengthOf = (lines: readonly string[]): number => lines.join("\n").length + 1;

export function greetWith(answers: readonly Answered[], notices: readonly string[] = []): Greeting {
  let room = HOOK_OUTPUT_LIMIT - lengthOf([HEADING, pointerTo(answers.length), ...notices]);
  // None jumps the line, since a later answer may revise an earlier one.
  const shown: Answered[] = [];
  for (const answer of answers) {
    room -= lengthOf(answerLines(answer));
    if (room < 0) break;
    shown.push(answer);
  }
  const lines = shown.length > 0 ? [HEADING, ...shown.flatMap(answerLines)] : [];
  if (shown.length < answers.length) lines.push(pointerTo(answers.length - shown.length));
  return { lines: [...lines, ...notices], shown };
}

/** One line, which gives away none of the answers. */
export function leftBehindLine(ids: readonly string[]): string[] {
  if (ids.length === 0) return [];
  const named = ids.slice(0, 5).join(", ") + (ids.length > 5 ? ", …" : "");
  const left = counted(ids.length, "answer");
  return [
    oneLine(
      `An earlier session in this worktree left ${left} uncollected (${named}). None is an answer to you.`,
    ),
  ];
}

// The results of `answer` and `apply`, for a person at a terminal.

import { resolutionInOneLine } from "@watchbill/escalations/wording";
import type { AnswerResult } from "@watchbill/questions/answers/model";
import { remarksOn, succeeded } from "@watchbill/questions/answers/write";
import type { Terminal } from "@watchbill/shared/cli";
import { printableJson } from "@watchbill/shared/json";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import { wrapAnsi } from "fast-wrap-ansi";

const INDENT = "   ";
const LONGEST_QUESTION = 160;

const WORDS: Record<AnswerResult["status"], string> = {
  applied: "answered",
  already_applied: "answered before",
  ask_back: "not answered",
  refused: "refused",
  closed_elsewhere: "too late",
  failed: "not finished",
};

export function drawResults(results: readonly AnswerResult[], terminal: Terminal): string {
  if (results.length === 0) return "No answers are waiting to be applied.";
  return results.flatMap((result) => drawResult(result, terminal)).join("\n");
}

function drawResult(result: AnswerResult, { colour, width }: Terminal): string[] {
  const { number, id, question, status, message, payloads } = result;
  const wrap = (text: string): string =>
    wrapAnsi(text, Math.max(20, width - INDENT.length - 1), { hard: true }).replaceAll("\n", `\n${INDENT}`);
  const paint = succeeded(result) ? colour.green : status === "ask_back" ? colour.yellow : colour.red;
  const outcome = `${paint(WORDS[status])}: ${oneLine(resolutionInOneLine(message))}`;
  if (id === "") return [wrap(`${colour.bold(`${number ?? "?"}.`)} ${outcome}`)];
  const heading = colour.bold(`${number}. ${ellipsize(oneLine(question), LONGEST_QUESTION)}`.trimEnd());
  return [
    wrap(`${heading} ${colour.dim(oneLine(id))}`),
    INDENT + wrap(outcome),
    ...remarksOn(result).map((remark) => INDENT + wrap(colour.dim(oneLine(remark)))),
    // Unwrapped, so that it can be copied.
    ...payloads.map((payload) => INDENT + colour.dim(`to call: ${printableJson(payload)}`)),
  ];
}

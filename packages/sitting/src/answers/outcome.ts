// How `answer` and `apply` report.
import { type Outcome, report, type Terminal } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { printableJson } from "@watchbill/shared/json";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import type { Application } from "./answer.ts";
import { type AnswerResult, succeeded } from "./model.ts";
import { inOneBreath } from "./wording.ts";

const LONGEST_QUESTION = 160;

const WORDS: Record<AnswerResult["status"], string> = {
  applied: "answered",
  already_applied: "answered before",
  ask_back: "not answered",
  refused: "refused",
  closed_elsewhere: "too late",
  failed: "not finished",
};

export function outcomeOf({ results: all, settle }: Application): Outcome {
  const results = [...new Set(all)];
  const problems = results.filter((result) => !succeeded(result));
  const faults = problems.filter(({ status, code }) => status !== "ask_back" && code !== "done");
  const [first] = [...faults, ...problems];
  const failure = first && { error: first.message, code: first.code ?? first.status };
  return {
    output: report({ ...failure, results }, (terminal) => render(results, terminal)),
    exitCode: faults.length > 0 ? EXIT.failed : first ? EXIT.askBack : EXIT.done,
    afterwards: settle,
  };
}

function render(results: readonly AnswerResult[], { colour }: Terminal): string {
  if (results.length === 0) return "No answers are waiting to be applied.";
  return results
    .flatMap((result) => {
      const { number, id, question, status, message, twins, notices, payloads } = result;
      const paint = succeeded(result) ? colour.green : status === "ask_back" ? colour.yellow : colour.red;
      const name = `${number === null ? "" : `${number}.`} ${ellipsize(oneLine(question), LONGEST_QUESTION)}`;
      const asides = [
        ...notices,
        ...(twins.length === 0 ? [] : [`related and still pending: ${twins.join(", ")}`]),
        ...(status === "failed" ? ["The answer is on record. `prepare-sitting apply` will finish it."] : []),
      ].map(oneLine);
      const calls = payloads.map((payload) => `to call: ${printableJson(payload)}`);
      return [
        ...(number === null ? [] : [`${colour.bold(name.trim())} ${colour.dim(oneLine(id))}`.trimEnd()]),
        `   ${paint(WORDS[status])}: ${oneLine(inOneBreath(message))}`,
        ...[...asides, ...calls].map((line) => `   ${colour.dim(line)}`),
      ];
    })
    .join("\n");
}

// How `answer` and `apply` report.

import type { Written } from "@watchbill/questions/answers/model";
import { succeeded } from "@watchbill/questions/answers/write";
import { isTerminal, jsonLine, type Outcome, report } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";

export async function outcomeOf({ results: all, settle }: Written): Promise<Outcome> {
  const results = [...new Set(all)];
  const problems = results.filter((result) => !succeeded(result));
  const faults = problems.filter(({ status, code }) => status !== "ask_back" && code !== "done");
  const [first] = [...faults, ...problems];
  const failure = first && { error: first.message, code: first.code ?? first.status };
  const value = { ...failure, results };
  const screen = isTerminal("stdout") ? await import("./screen.ts") : undefined;
  return {
    output: screen ? report(value, (terminal) => screen.drawResults(results, terminal)) : jsonLine(value),
    exitCode: faults.length > 0 ? EXIT.failed : first ? EXIT.askBack : EXIT.done,
    afterwards: settle,
  };
}

import type { AnswerResult } from "@watchbill/questions/answers/model";
import type { Sources } from "@watchbill/questions/sources";
import { LiveSitting } from "@watchbill/questions/view/live-sitting";
import { isTerminal, type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { printableJson } from "@watchbill/shared/json";
import { withKeyboard } from "../sit/keyboard.ts";
import { holdSitting } from "../sit/session.ts";

export async function run(options: Sources & { json?: boolean }): Promise<Outcome> {
  if (!isTerminal("stdin") || !isTerminal("stderr")) {
    throw new UsageError("sit needs a terminal", "Without one, use `brief` and `answer`, or `docket`.");
  }
  // Between prompts Ctrl-C is a signal, which must not cut an answer short.
  const stop = new AbortController();
  process.on("SIGINT", () => stop.abort());
  // Ctrl-D closes the input without ending the prompt, which leaves Node nothing to wait for.
  process.once("beforeExit", () => stop.abort());

  const results: AnswerResult[] = [];
  const live = new LiveSitting(options, (result) => results.push(result));
  const tally = await withKeyboard(() => holdSitting(live, stop.signal));

  const payloads = results.flatMap((result) => result.payloads).map((payload) => printableJson(payload));
  if (payloads.length === 0 && !options.json && isTerminal("stdout")) return {};
  return {
    output: report({ ...tally, results }, ({ colour }) =>
      [colour.bold("For your task and memory tools:"), ...payloads].join("\n"),
    ),
  };
}

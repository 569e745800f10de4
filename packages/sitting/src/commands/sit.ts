import { whileListening } from "@watchbill/phone/listening";
import type { AnswerResult } from "@watchbill/questions/answers/model";
import type { Sources } from "@watchbill/questions/model";
import { LiveSitting } from "@watchbill/questions/view/live-sitting";
import { isTerminal, type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { printableJson } from "@watchbill/shared/json";
import { openContext } from "@watchbill/storage";
import { withKeyboard } from "../sit/keyboard.ts";
import { runSitting } from "../sit/session.ts";

export async function run(options: Sources & { json?: boolean; done?: boolean }): Promise<Outcome> {
  if (!isTerminal("stdin") || !isTerminal("stderr")) {
    throw new UsageError(
      "sit needs a terminal",
      "Without one, use `watchbill` and `watchbill answer`, or `watchbill docket`. In prepare-sitting, `brief` and `answer`.",
    );
  }
  // A signal must not cut an answer short.
  const ending = new AbortController();
  const stop = (): void => ending.abort();
  process.on("SIGINT", stop);

  const results: AnswerResult[] = [];
  const context = await openContext();
  const live = new LiveSitting(context, options, {
    name: "sit",
    onResult: (result) => results.push(result),
  });
  const tally = await withKeyboard(stop, () =>
    whileListening(context, () => runSitting(live, ending.signal, options.done)),
  );

  const payloads = results.flatMap((result) => result.payloads).map((payload) => printableJson(payload));
  if (payloads.length === 0 && !options.json && isTerminal("stdout")) return {};
  return {
    output: report({ ...tally, results }, ({ colour }) =>
      [colour.bold("For your task and memory tools:"), ...payloads].join("\n"),
    ),
  };
}

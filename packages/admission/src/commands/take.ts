import { note, type Outcome, report } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { explainFailedTakes } from "../exits.ts";
import { keyIn, openTracker } from "../open.ts";
import type { TakeOptions } from "../options.ts";
import { renderTakes } from "../render.ts";
import { take } from "../take.ts";

export async function run(options: TakeOptions, given: readonly string[]): Promise<Outcome> {
  const tracker = await openTracker(options);
  const keys = given.map((text) => keyIn(tracker, text));
  const takes = await take(tracker, keys, options, Date.now());
  const [failure] = takes.failed;
  const [skip] = takes.skipped;
  const problem = failure ?? (skip && { key: skip.key, error: skip.evidence, code: "skipped" });
  const refusal = problem && { error: `could not take ${problem.key}: ${problem.error}`, code: problem.code };
  if (refusal) note(`error: ${refusal.error}`);
  explainFailedTakes(takes.failed);
  return {
    output: report({ ...takes, ...refusal }, (terminal) => renderTakes(takes, terminal)),
    exitCode: refusal ? EXIT.failed : EXIT.done,
  };
}

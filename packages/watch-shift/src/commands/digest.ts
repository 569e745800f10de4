import { type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { counted, oneLine } from "@watchbill/shared/text";
import { addOutcomes, isOutcome, keptOutcomes, renderDigest } from "../memory/digest.ts";
import { rewriteDigest } from "../memory/files.ts";
import { readWatch, type WatchOptions } from "../memory/watch.ts";

export async function run({
  outcome = [],
  ...options
}: WatchOptions & { outcome?: string[] }): Promise<Outcome> {
  const malformed = outcome.find((line) => !isOutcome(line));
  if (malformed !== undefined) {
    throw new UsageError(
      `--outcome must read "B3 <task> — <what happened>", not ${JSON.stringify(malformed)}`,
    );
  }
  const { queue, sitting, items } = await readWatch(options);
  let outcomes: string[] = [];
  const path = await rewriteDigest(queue, (old) => {
    outcomes = addOutcomes(keptOutcomes(old), outcome);
    return renderDigest(items, outcomes, sitting.generatedAt);
  });
  const value = { path, waiting: items.length, outcomes: outcomes.filter(isOutcome).length };
  const summary = `Wrote ${oneLine(path)}: ${value.waiting} waiting, ${counted(value.outcomes, "gate outcome")}.`;
  return { output: report(value, () => summary) };
}

import { type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { counted, oneLine } from "@watchbill/shared/text";
import { isOutcome, writeDigest } from "../memory/digest.ts";
import { openWatch, type WatchOptions } from "../memory/watch.ts";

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
  const value = await writeDigest(await openWatch(options), outcome);
  const summary = `Wrote ${oneLine(value.path)}: ${value.waiting} waiting, ${counted(value.outcomes, "gate outcome")}.`;
  return { output: report(value, () => summary) };
}

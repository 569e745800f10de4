import { type ApplyOptions, applyRecorded } from "@watchbill/questions/answers/apply";
import type { Outcome } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { openContext } from "@watchbill/storage";
import { outcomeOf } from "../results/outcome.ts";

export async function run(options: ApplyOptions, numbers: string[]): Promise<Outcome> {
  const odd = numbers.find((word) => !/^\d+$/.test(word));
  if (odd !== undefined) {
    throw new UsageError(`expected an item's number, not ${JSON.stringify(odd)}`, "`answer` takes answers.");
  }
  return outcomeOf(await applyRecorded(await openContext(), options, numbers.map(Number)));
}

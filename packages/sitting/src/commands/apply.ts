import type { Outcome } from "@watchbill/shared/cli";
import { type ApplyOptions, applyRecorded } from "../answers/apply.ts";
import { outcomeOf } from "../answers/outcome.ts";

export async function run(options: ApplyOptions): Promise<Outcome> {
  return outcomeOf(await applyRecorded(options));
}

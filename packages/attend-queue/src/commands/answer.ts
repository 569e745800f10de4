import type { Outcome } from "@watchbill/shared/cli";
import { type RowOptions, runDecision } from "../act/run.ts";

export function run(options: RowOptions & { keepGated?: boolean }, item: string): Promise<Outcome> {
  return runDecision(item, options, { verb: "answer", outcome: options.keepGated ? "human" : "ready" });
}

import type { Outcome } from "@watchbill/shared/cli";
import { type RowOptions, runDecision } from "../act/run.ts";
import type { TriageOutcome } from "../vocabulary.ts";

export function run(
  options: RowOptions & { outcome: TriageOutcome; label?: string[] },
  item: string,
): Promise<Outcome> {
  return runDecision(item, options, { verb: "triage", outcome: options.outcome, addLabels: options.label });
}

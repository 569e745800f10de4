import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { readNamedLedger } from "../ledger/store.ts";
import { summarise } from "../ledger/summary.ts";

export function run({ ledger }: { ledger?: string }): Outcome {
  return { output: jsonLine(summarise(readNamedLedger(ledger))) };
}

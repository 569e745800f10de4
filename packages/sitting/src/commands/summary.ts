import { readNamedLedger } from "@watchbill/questions/ledger/store";
import { summarise } from "@watchbill/questions/ledger/summary";
import { jsonLine, type Outcome } from "@watchbill/shared/cli";

export function run({ ledger }: { ledger?: string }): Outcome {
  return { output: jsonLine(summarise(readNamedLedger(ledger))) };
}

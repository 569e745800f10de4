import { readLedger } from "@watchbill/questions/ledger/numbering";
import { summarise } from "@watchbill/questions/ledger/summary";
import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { openContext } from "@watchbill/storage";

export async function run({ ledger }: { ledger?: string }): Promise<Outcome> {
  return { output: jsonLine(summarise(await readLedger(await openContext(), ledger))) };
}

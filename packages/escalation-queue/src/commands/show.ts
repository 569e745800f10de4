import { getEscalation } from "@watchbill/escalations/legacy/list";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { type Outcome, report } from "@watchbill/shared/cli";
import { describeRecord } from "../describe.ts";

export async function run(options: QueueOptions, id: string): Promise<Outcome> {
  const record = getEscalation(await locateQueue(options), id);
  return { output: report(record, (terminal) => describeRecord(record, terminal, Date.now())) };
}

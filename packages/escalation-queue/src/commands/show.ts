import { type Outcome, report } from "@watchbill/shared/cli";
import { describeRecord } from "../describe.ts";
import { getEscalation } from "../operations/list.ts";
import { locateQueue, type QueueOptions } from "../store/locate.ts";

export async function run(options: QueueOptions, id: string): Promise<Outcome> {
  const record = getEscalation(await locateQueue(options), id);
  return { output: report(record, (terminal) => describeRecord(record, terminal, Date.now())) };
}

import { askerStatuses } from "@watchbill/escalations/asking/sessions";
import { getEscalation } from "@watchbill/escalations/operations/list";
import { type Outcome, report } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { describeRecord } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

export async function run(options: QueueOptions, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const record = await getEscalation(queue, id);
  const [asker] = await askerStatuses(context, [...(await queue.getAsks([id])).values()]);
  return { output: report(record, (terminal) => describeRecord(record, terminal, context.now(), asker)) };
}

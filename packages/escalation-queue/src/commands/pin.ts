import { declarePin } from "@watchbill/escalations/operations/annotate";
import type { Outcome } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  declaredBy: string[];
  reason?: string;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const { queue } = await openQueue(options);
  const record = await declarePin(queue, id, options.declaredBy, options.reason);
  return { output: confirmation(record, `${id} is pinned by ${record.pin_declared_by.join(", ")}.`) };
}

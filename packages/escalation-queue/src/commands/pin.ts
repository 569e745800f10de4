import { declarePin } from "@watchbill/escalations/legacy/annotate";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import type { Outcome } from "@watchbill/shared/cli";
import { confirmation } from "../describe.ts";

interface Options extends QueueOptions {
  declaredBy: string[];
  reason?: string;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const record = await declarePin(await locateQueue(options), id, options.declaredBy, options.reason);
  return { output: confirmation(record, `${id} is pinned by ${record.pin_declared_by.join(", ")}.`) };
}

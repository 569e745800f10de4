import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { itemById } from "../item.ts";
import { renew } from "../lease/handle.ts";
import { leaseJson } from "../lease/record.ts";
import { requireBinding } from "../store.ts";

export async function run({ leaseCommentId }: { leaseCommentId: number }, id: string): Promise<Outcome> {
  const item = itemById(id);
  requireBinding();
  return { output: jsonLine(leaseJson(item, await renew(item, leaseCommentId))) };
}

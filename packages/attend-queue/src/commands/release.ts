import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { itemById } from "../item.ts";
import { release } from "../lease/handle.ts";
import { trackerJson } from "../lease/record.ts";
import { requireBinding } from "../store.ts";

interface Options {
  leaseCommentId: number;
  unassign?: boolean;
}

export async function run({ leaseCommentId, unassign = false }: Options, id: string): Promise<Outcome> {
  const item = itemById(id);
  requireBinding();
  const result = await release(item, leaseCommentId, unassign);
  return { output: jsonLine(trackerJson(item, { lease_comment_id: leaseCommentId, ...result })) };
}

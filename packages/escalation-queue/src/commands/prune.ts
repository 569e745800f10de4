import { RETENTION } from "@watchbill/escalations/rules/retention";
import { type Outcome, report } from "@watchbill/shared/cli";
import { counted } from "@watchbill/shared/text";
import type { QueueOptions } from "@watchbill/storage";
import { openQueue } from "../open-queue.ts";

export async function run(options: QueueOptions & { apply?: boolean }): Promise<Outcome> {
  const { apply = false } = options;
  const { context, queue } = await openQueue(options);
  const pruned = await queue.prune(context.now() - RETENTION, apply);
  const summary = [
    `${apply ? "Archived" : "Would archive"} ${counted(pruned.archived.length, "closed record")}.`,
    `${apply ? "Deleted" : "Would delete"} ${counted(pruned.deleted.length, "old record")} and ${counted(pruned.locks_removed, "spent lock")}.`,
    pruned.kept.length > 0 ? `Kept ${counted(pruned.kept.length, "old record")} that may be needed.` : [],
    apply ? [] : "Nothing was changed. Add --apply to do it.",
  ];
  return {
    output: report({ dry_run: !apply, queue_dir: queue.id, ...pruned }, () => summary.flat().join("\n")),
  };
}

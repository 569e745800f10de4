import { pruneQueue } from "@watchbill/escalations/legacy/prune";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { type Outcome, report } from "@watchbill/shared/cli";
import { counted } from "@watchbill/shared/text";

export async function run(options: QueueOptions & { apply?: boolean }): Promise<Outcome> {
  const { apply = false } = options;
  const queue = await locateQueue(options);
  const pruned = await pruneQueue(queue, apply, Date.now());
  const summary = [
    `${apply ? "Archived" : "Would archive"} ${counted(pruned.archived.length, "closed record")}.`,
    `${apply ? "Deleted" : "Would delete"} ${counted(pruned.deleted.length, "old record")} and ${counted(pruned.locks_removed, "spent lock")}.`,
    pruned.kept.length > 0 ? `Kept ${counted(pruned.kept.length, "old record")} that may be needed.` : [],
    apply ? [] : "Nothing was changed. Add --apply to do it.",
  ];
  return {
    output: report({ dry_run: !apply, queue_dir: queue.dir, ...pruned }, () => summary.flat().join("\n")),
  };
}

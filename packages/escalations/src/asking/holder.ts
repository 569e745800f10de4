import { WatchbillError } from "@watchbill/shared/errors";
import type { QueueFolder } from "../store/layout.ts";
import { readEscalation } from "../store/read.ts";

/** Which of a project's queues a caller means by an id. Where several have it, its own record decides. */
export function holderOf(
  queue: QueueFolder,
  others: readonly QueueFolder[],
  id: string,
  worktree: string | undefined,
): QueueFolder {
  if (others.length === 0) return queue;
  const holders = [queue, ...others].flatMap((folder) => {
    const record = readEscalation(folder, id);
    return record === undefined ? [] : { folder, isOwn: record.worktree === worktree };
  });
  const own = holders.filter(({ isOwn }) => isOwn);
  const meant = (own.length > 0 ? own : holders).map(({ folder }) => folder);
  if (meant.length <= 1) return meant[0] ?? queue;
  const dirs = meant.map(({ dir }) => dir);
  throw new WatchbillError("ambiguous_id", `${id} names a record in each of ${dirs.join(" and ")}`, {
    hint: "Choose one with `escalation-queue wait --queue-dir`.",
    fields: { id, queue_dirs: dirs },
  });
}

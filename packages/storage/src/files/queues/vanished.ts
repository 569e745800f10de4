// A queue inside a project goes wherever its project goes, or goes altogether.
import { relative } from "node:path";
import { isDirectory } from "@watchbill/shared/files";
import { checkoutId } from "@watchbill/shared/project/identity";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import type { QueueInfo } from "../../interface/queue.ts";
import type { Unreadable } from "../../interface/results.ts";
import { lastSeenPath, readLastSeen } from "../queue/last-seen.ts";
import type { Fleet } from "../storage.ts";

/** The known queues that had open records, and are neither where they were nor among `found` in a new place. */
export function vanishedQueues(
  fleet: Fleet,
  known: readonly KnownQueue[],
  found: readonly QueueInfo[],
): Unreadable[] {
  return known.flatMap((entry) => {
    const { queue_dir: dir } = entry;
    const open = isDirectory(dir) ? [] : readLastSeen(fleet, dir).open;
    if (open.length === 0 || found.some((queue) => isMoved(entry, queue))) return [];
    const reason = [
      `${dir} was moved or deleted while ${open.join(", ")} ${open.length === 1 ? "was" : "were"} open.`,
      "If its project has moved, run a brief there.",
      `If it is gone for good, delete ${lastSeenPath(fleet, dir)}.`,
    ];
    return { path: dir, reason: reason.join(" ") };
  });
}

function isMoved(
  { queue_dir, project_root, project_id }: KnownQueue,
  { id, projectRoot }: QueueInfo,
): boolean {
  if (project_root === null || projectRoot === undefined) return false;
  return (
    relative(project_root, queue_dir) === relative(projectRoot, id) && project_id === checkoutId(projectRoot)
  );
}

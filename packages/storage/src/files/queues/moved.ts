// Projects that have moved. A queue inside one goes wherever it goes, or goes altogether.
import { basename, join, relative } from "node:path";
import { isDirectory } from "@watchbill/shared/files";
import { checkoutId } from "@watchbill/shared/project/identity";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import { readableName } from "../../interface/ids.ts";
import type { QueueInfo } from "../../interface/queue.ts";
import type { Unreadable } from "../../interface/results.ts";
import { lastSeenPath, readLastSeen } from "../queue/last-seen.ts";
import type { QueueFolder } from "../queue/layout.ts";
import type { Fleet } from "../storage.ts";
import { readEntry } from "./known.ts";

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

/** Whether the queue's project had its root at `path` before it moved. */
export function wasProjectRoot({ fleet, dir, projectRoot }: QueueFolder, path: string): boolean {
  if (projectRoot === undefined || projectRoot === path) return false;
  if (!dir.startsWith(`${projectRoot}/`)) return basename(dir) === readableName(path);
  return readEntry(fleet, join(path, relative(projectRoot, dir)))?.project_root === path;
}

function isMoved(
  { queue_dir, project_root, project_id }: KnownQueue,
  { id, projectRoot }: QueueInfo,
): boolean {
  if (project_root === null || projectRoot === undefined) return false;
  // One that is outside its project moves with the fleet root, and keeps its name.
  const placeOf = (dir: string, root: string): string =>
    dir.startsWith(`${root}/`) ? relative(root, dir) : basename(dir);
  return (
    placeOf(queue_dir, project_root) === placeOf(id, projectRoot) && project_id === checkoutId(projectRoot)
  );
}

// A project's queue moves when `data/escalations` or an orchestrator's config appears. What was asked
// before stays where it was, and a server that is running goes on filing there.
import { join } from "node:path";
import { canonicalPath, isDirectory } from "@watchbill/shared/files";
import { ownQueuePath } from "./known.ts";
import { MAIN_QUEUE, type QueueFolder } from "./layout.ts";
import type { Queue, QueueOptions } from "./locate.ts";

/** The project's other usual folders that exist. A caller that gave `--queue-dir` means that one alone. */
export function otherQueues(
  { dir, kind, projectRoot }: Queue,
  { queueDir }: QueueOptions = {},
): QueueFolder[] {
  if (queueDir !== undefined || kind !== "project" || projectRoot === undefined) return [];
  return [ownQueuePath(projectRoot), join(projectRoot, MAIN_QUEUE)]
    .filter(isDirectory)
    .map((path) => ({ dir: canonicalPath(path) }))
    .filter((other) => other.dir !== dir);
}

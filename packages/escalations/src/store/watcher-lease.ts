// The lease that an agent holds while it watches a queue.
import { hasOrchestratorFiles } from "@watchbill/shared/project/orchestrator";
import { nameFor } from "./known.ts";
import type { Queue } from "./locate.ts";

export function watcherLeasePrefix({ kind }: Queue): string {
  return kind === "reconciliation" ? "recon-watcher-" : "watcher-";
}

/** A name that no other queue shares, even in a project with the same folder name. */
export function uniqueWatcherLease(queue: Queue): string {
  return watcherLeasePrefix(queue) + nameFor(queue.dir, queue.project);
}

/** The name to claim. Where a watcher that uses the Python tools could run, it is theirs, so that the two contend. */
export function watcherLease(queue: Queue): string {
  const { kind, project, projectRoot: root } = queue;
  const isFleet = root !== undefined && (kind === "reconciliation" || hasOrchestratorFiles(root));
  return isFleet ? `${watcherLeasePrefix(queue)}${project}` : uniqueWatcherLease(queue);
}

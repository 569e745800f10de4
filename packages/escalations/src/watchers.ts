// What the watchers of a queue go by.
import { hasOrchestratorFiles } from "@watchbill/shared/project/orchestrator";
import { type Queue, type QueueInfo, readableName, type StoredText } from "@watchbill/storage";

export function watcherLeasePrefix({ kind }: QueueInfo): string {
  return kind === "reconciliation" ? "recon-watcher-" : "watcher-";
}

/** A name that no other queue shares, even in a project with the same folder name. */
export function uniqueWatcherLease(queue: QueueInfo): string {
  return watcherLeasePrefix(queue) + readableName(queue.id, queue.project);
}

/** The name to claim. Where a watcher that uses the Python tools could run, it is theirs, so that the two contend. */
export function watcherLease(queue: QueueInfo): string {
  const { kind, project, projectRoot: root } = queue;
  const isFleet = root !== undefined && (kind === "reconciliation" || hasOrchestratorFiles(root));
  return isFleet ? `${watcherLeasePrefix(queue)}${project}` : uniqueWatcherLease(queue);
}

/** An unattended watch loop has its own lease and list, so that it disturbs no agent's watcher. */
export function loopOf(queue: Queue): { lease: string; excludeList: StoredText } {
  return {
    lease: `watch-loop-${readableName(queue.id, queue.project)}`,
    excludeList: queue.text(".watch-loop-exclude"),
  };
}

import {
  findEscalations,
  type Queue,
  queueAt,
  scanPending,
  skippingUnreadable,
} from "@watchbill/escalations";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { isDirectory } from "@watchbill/shared/files";
import { type Chain, chainLines, closedMembers, isCluster, type QueueChains } from "../member-chain.ts";
import { pinFinder } from "../pins.ts";
import { distinct, everyQueue } from "../queues.ts";

export async function run(_options: object, dirs: string[]): Promise<Outcome> {
  for (const dir of dirs.filter((given) => !isDirectory(given))) warn(`skipped ${dir}: it is not a folder`);
  const named = await Promise.all(dirs.filter(isDirectory).map((dir) => queueAt(dir)));
  const queues = (dirs.length > 0 ? distinct(named) : await everyQueue()).map(sweep);
  if (queues.length === 0) throw new UsageError("there is no queue to read", "Name a queue's folder.");
  return { output: lines(chainLines(queues), { queues }) };
}

function sweep(queue: Queue): QueueChains {
  const pending = skippingUnreadable(scanPending(queue));
  const clusters = pending.filter(isCluster);
  const found = findEscalations(
    queue,
    clusters.flatMap(({ members }) => members),
  );
  for (const { reason } of found.unreadable.values()) warn(`skipped a member: ${reason}`);
  const pinOf = pinFinder(pending);
  const chains = clusters.map((cluster): Chain => {
    const { id, category, task_id, severity } = cluster;
    return {
      id,
      category,
      task_id,
      severity,
      pin: pinOf(cluster) ?? null,
      members: closedMembers(cluster, found.records),
    };
  });
  return {
    queue_dir: queue.dir,
    clusters: clusters.length,
    chains: chains.filter(({ members }) => members.length > 0),
  };
}

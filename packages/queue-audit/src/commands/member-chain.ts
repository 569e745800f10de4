import { openRegistry } from "@watchbill/decision-registry";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { openContext, type Queue, skippingUnreadable } from "@watchbill/storage";
import { type Chain, chainLines, closedMembers, isCluster, type QueueChains } from "../member-chain.ts";
import { pinFinder } from "../pins.ts";
import { distinct, everyQueue } from "../queues.ts";

export async function run(_options: object, dirs: string[]): Promise<Outcome> {
  const context = await openContext();
  const named: Queue[] = [];
  for (const queueDir of dirs) {
    const queue = await context.storage.queues.locate({ queueDir }).catch(() => undefined);
    if (queue === undefined) warn(`skipped ${queueDir}: it is not a folder with a project's queue`);
    else named.push(queue);
  }
  const found = dirs.length > 0 ? distinct(named) : await everyQueue(context, openRegistry(context));
  const queues = await Promise.all(found.map(sweep));
  if (queues.length === 0) throw new UsageError("there is no queue to read", "Name a queue's folder.");
  return { output: lines(chainLines(queues), { queues }) };
}

async function sweep(queue: Queue): Promise<QueueChains> {
  const pending = skippingUnreadable(await queue.pending(), warn);
  const clusters = pending.filter(isCluster);
  const found = await queue.getMany(clusters.flatMap(({ members }) => members));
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
    queue_dir: queue.id,
    clusters: clusters.length,
    chains: chains.filter(({ members }) => members.length > 0),
  };
}

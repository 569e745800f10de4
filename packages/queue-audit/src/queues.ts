import { join } from "node:path";
import { isRealQueue, normalQueue, scanDecisions } from "@watchbill/decision-registry/legacy";
import { knownQueues, locateQueue, type Queue, queueAt, RECONCILIATION_QUEUE } from "@watchbill/escalations";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { isDirectory } from "@watchbill/shared/files";
import { compareText } from "@watchbill/shared/text";

export function reconciliationQueueOf(projectRoot: string): string {
  return join(projectRoot, RECONCILIATION_QUEUE);
}

export function distinct(queues: readonly Queue[]): Queue[] {
  return queues.filter(({ dir }, index) => queues.findIndex((other) => other.dir === dir) === index);
}

/**
 * The fleet root's list, the current project's queue if there is one, and those that only other
 * programs file to: any that an open decision names, and each project's reconciliation queue.
 */
export async function everyQueue(): Promise<Queue[]> {
  const known = await knownQueues();
  for (const { reason } of known.unreadable) warn(`skipped a queue: ${reason}`);
  const current = await locateQueue().catch((error: unknown) => {
    warn(`skipped the current project: ${messageOf(error)}`);
    return [];
  });
  const stamps = scanDecisions()
    .decisions.filter(({ decision }) => decision.state === "open")
    .map(({ decision }) => decision.escalations_dir);
  const named = await describe([...new Set(stamps)].map(normalQueue).filter(isRealQueue));
  const main = known.queues.concat(current, named);
  const beside = await describe(
    main.flatMap(({ projectRoot }) => projectRoot ?? []).map(reconciliationQueueOf),
  );
  return distinct([...main, ...beside])
    .filter(({ dir }) => isDirectory(dir))
    .sort((left, right) => compareText(left.dir, right.dir));
}

function describe(dirs: readonly string[]): Promise<Queue[]> {
  return Promise.all(dirs.filter(isDirectory).map((dir) => queueAt(dir)));
}

// Which queues a sitting reads.
import { join } from "node:path";
import {
  knownQueues,
  locateQueue,
  MAIN_QUEUE,
  type Queue,
  queueAt,
  RECONCILIATION_QUEUE,
} from "@watchbill/escalations";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath, isDirectory } from "@watchbill/shared/files";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import { compareText } from "@watchbill/shared/text";
import type { Shortfall } from "../model.ts";

export interface Scope {
  roots: string[];
  queues: Queue[];
}

/** Queues that other records point at. */
export interface Leads {
  ofDecisions: readonly string[];
  /** Those of the ledger's open items, which a brief in another folder may have found. */
  ofLedger: readonly string[];
}

export async function findScope(
  named: readonly string[] | undefined,
  leads: Leads,
  shortfalls: Shortfall[],
): Promise<Scope> {
  const queues = new Map<string, Queue>();
  const add = async (path: string, root?: string): Promise<void> => {
    if (!isDirectory(path) || queues.has(canonicalPath(path))) return;
    const queue = await queueAt(path, root);
    queues.set(queue.dir, queue);
  };
  const rootsOfQueues = (): string[] => [...queues.values()].flatMap(({ projectRoot }) => projectRoot ?? []);

  const roots = new Set(named?.map((root) => findProjectRoot(root)) ?? defaultRoots());
  if (named === undefined) {
    try {
      const known = await knownQueues();
      for (const queue of known.queues) queues.set(queue.dir, queue);
      for (const fault of known.unreadable) shortfalls.push({ source: "escalation_queue", ...fault });
    } catch (error) {
      shortfalls.push({ source: "escalation_queue", path: "the fleet root", reason: messageOf(error) });
    }
    for (const root of rootsOfQueues()) roots.add(root);
  }
  for (const root of roots) {
    try {
      await add((await locateQueue({ projectRoot: root })).dir, root);
    } catch (error) {
      // A checkout may be deleted while its questions live on in the fleet root.
      if (isDirectory(root))
        shortfalls.push({ source: "escalation_queue", path: root, reason: messageOf(error) });
    }
    await add(join(root, MAIN_QUEUE), root);
    await add(join(root, RECONCILIATION_QUEUE), root);
  }
  for (const path of new Set([...leads.ofDecisions, ...(named ? [] : leads.ofLedger)])) await add(path);
  return {
    roots: [...new Set([...roots, ...rootsOfQueues()])],
    queues: [...queues.values()].sort((left, right) => compareText(left.dir, right.dir)),
  };
}

function defaultRoots(): string[] {
  const listed = listedProjectRoots().map(canonicalPath).filter(isDirectory);
  return listed.length > 0 ? listed : [findProjectRoot()];
}

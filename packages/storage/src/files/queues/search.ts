// Which queues there are.
import { join } from "node:path";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath, isDirectory, listFolder } from "@watchbill/shared/files";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import { compareText } from "@watchbill/shared/text";
import { isUsableId, MAIN_QUEUE, RECONCILIATION_QUEUE } from "../../interface/ids.ts";
import type { Queue, QueueSearch } from "../../interface/queue.ts";
import { type Found, type Unreadable, unreadableAt } from "../../interface/results.ts";
import { noteSeen } from "../queue/last-seen.ts";
import { FileQueue } from "../queue/queue.ts";
import type { Fleet } from "../storage.ts";
import { readEntries } from "./known.ts";
import { configuredQueue, promptsPath } from "./locate.ts";
import { vanishedQueues } from "./moved.ts";
import { ownQueuePath } from "./own-queue.ts";

/** Describes the queue at a path. `listed` is its entry in the fleet root, if the caller has read that. */
export type Open = (path: string, ofRoot?: string, listed?: KnownQueue) => Promise<Queue>;

export async function listQueues(fleet: Fleet, open: Open): Promise<Found<Queue>> {
  const { records: known, unreadable } = readEntries(fleet);
  const records = await openExisting(fleet, known, open);
  return { records, unreadable: [...unreadable, ...vanishedQueues(fleet, known, records)] };
}

export async function searchQueues(
  fleet: Fleet,
  open: Open,
  { projectRoots: named, ids = [], upgrade }: QueueSearch,
): Promise<Found<Queue> & { projectRoots: string[] }> {
  const roots = new Set(named?.map((root) => findProjectRoot(root)) ?? defaultRoots());
  const queues = new Map<string, Queue>();
  const unreadable: Unreadable[] = [];
  const add = async (path: string, root?: string): Promise<void> => {
    if ((root === undefined && queues.has(path)) || !isDirectory(path)) return;
    const listed = queues.get(path) ?? queues.get(canonicalPath(path));
    // The list has the place where a project last filed, and it may have moved since.
    if (listed && (root === undefined || isDirectory(listed.projectRoot ?? ""))) return;
    const queue = await open(path, root);
    queues.set(queue.id, queue);
  };
  const allRoots = (): string[] => [
    ...new Set([...roots, ...[...queues.values()].flatMap(({ projectRoot }) => projectRoot ?? [])]),
  ];

  let known: KnownQueue[] = [];
  try {
    const entries = readEntries(fleet);
    known = entries.records.filter(({ project_root }) => !named || roots.has(project_root ?? ""));
    if (!named) unreadable.push(...entries.unreadable);
    for (const queue of named ? [] : await openExisting(fleet, known, open)) queues.set(queue.id, queue);
  } catch (error) {
    unreadable.push(unreadableAt(fleet.root, error));
  }
  // Only a search of the whole fleet goes on to the projects of the queues that records point at.
  for (const id of named ? [] : ids) await add(id);
  // A checkout may be deleted while its questions live on in the fleet root.
  for (const root of allRoots().filter(isDirectory)) {
    try {
      const inFleet = roots.has(root) ? [ownQueuePath(fleet, root), promptsPath(fleet, root)] : [];
      for (const path of [root + MAIN_QUEUE, root + RECONCILIATION_QUEUE, ...inFleet]) await add(path, root);
      const configured = await configuredQueue(root);
      if (configured !== undefined) await add(configured, root);
    } catch (error) {
      unreadable.push({ path: root, reason: messageOf(error) });
    }
  }
  for (const id of named ? ids : []) await add(id);
  const records = [...queues.values()].sort((left, right) => compareText(left.id, right.id));
  const unfound = known.filter(({ queue_dir }) => !queues.has(queue_dir));
  unreadable.push(...vanishedQueues(fleet, unfound, records));
  for (const { queue_dir, project_root, project_id } of upgrade ? known : []) {
    const queue = queues.get(queue_dir);
    if (queue && project_id === undefined && isDirectory(project_root ?? "")) await safeguard(fleet, queue);
  }
  return { records, unreadable, projectRoots: allRoots() };
}

/** Ties a queue to its project's id, hides it from `git clean`, and notes what is open in it. */
async function safeguard(fleet: Fleet, queue: Queue): Promise<void> {
  try {
    noteSeen(new FileQueue(fleet, queue), [...(await queue.versions()).keys()].filter(isUsableId));
    await queue.ensure();
  } catch {
    // Reading must work on a disk that is full or read-only. The next brief tries again.
  }
}

function openExisting(fleet: Fleet, known: readonly KnownQueue[], open: Open): Promise<Queue[]> {
  const inFleet = ["queues", "prompts"]
    .map((name) => join(fleet.root, name))
    .flatMap((folder) => listFolder(folder).map((name) => `${folder}/${name}`));
  const entries = new Map(known.map((entry) => [entry.queue_dir, entry]));
  const paths = [...new Set([...entries.keys(), ...inFleet])];
  const dirs = new Set(paths.filter(isDirectory).map(canonicalPath));
  return Promise.all([...dirs].map((dir) => open(dir, undefined, entries.get(dir))));
}

function defaultRoots(): string[] {
  const listed = listedProjectRoots().map(canonicalPath).filter(isDirectory);
  return listed.length > 0 ? listed : [findProjectRoot()];
}

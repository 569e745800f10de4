// Two kinds of watcher are known: an agent, and an unattended loop.

import { isRealQueue, type Registry } from "@watchbill/decision-registry";
import { excludeList, readExclusions } from "@watchbill/escalations/exclusions";
import { loopOf, uniqueWatcherLease, watcherLeasePrefix } from "@watchbill/escalations/watchers";
import { listLeases, stateOf } from "@watchbill/lease-cli";
import { messageOf } from "@watchbill/shared/errors";
import { configuredIds } from "@watchbill/shared/project/ids";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Context, Queue, StoredText, Warn } from "@watchbill/storage";
import type { Attention } from "./neglect.ts";

const LEVELS = [0, 1, 2];

/** What is read once for all the queues. */
export interface Fleet {
  registry: Registry;
  queues: readonly Queue[];
  /** Every lease on file, held or not. */
  leases: readonly string[];
  heldLeases: readonly string[];
  openDecisions: readonly Decision[];
}

export async function surveyFleet(
  { storage, warn }: Context,
  registry: Registry,
  queues: readonly Queue[],
): Promise<Fleet> {
  const { records: leases, unreadable: faults } = await listLeases(storage.leases);
  const { records: decisions, unreadable } = await registry.decisions.open();
  for (const { id, reason } of faults) warn(`skipped the lease ${id}: ${reason}`);
  for (const { reason } of unreadable) warn(`skipped a decision: ${reason}`);
  return {
    registry,
    queues,
    leases: leases.map(({ name }) => name),
    heldLeases: leases.filter((lease) => stateOf(lease) === "held").map(({ name }) => name),
    openDecisions: decisions.map(({ decision }) => decision),
  };
}

export async function attentionOn(queue: Queue, fleet: Fleet, warn: Warn): Promise<Attention> {
  const { spell } = fleet.registry;
  const names = (await projectNames(queue)).map(spell.project);
  const isOurs = ({ escalations_dir: stamp, project }: Decision): boolean =>
    isRealQueue(spell.queue(stamp))
      ? spell.queue(stamp) === queue.id
      : names.includes(spell.project(project));
  const parked = new Set(fleet.openDecisions.filter(isOurs).map(({ escalation_id }) => escalation_id));
  const loop = loopOf(queue);
  // Where a lease's name does not settle which queue it is for, a watcher's exclude list does.
  const wasArmed = (
    await Promise.all([undefined, ...LEVELS].map((level) => exists(excludeList(queue, level))))
  ).includes(true);
  const hasWatcherAmong = (leases: readonly string[]): boolean =>
    leases.includes(loop.lease) || hasAgent(queue, names, leases, wasArmed, fleet);
  // A released lease leaves no file, but a watcher's exclude file stays.
  const hadWatcher = wasArmed || (await exists(loop.excludeList)) || hasWatcherAmong(fleet.leases);
  const always = await Promise.all(
    [excludeList(queue), loop.excludeList].map((list) => exclusionsIn(list, warn)),
  );
  const byLevel = await Promise.all(LEVELS.map((level) => exclusionsIn(excludeList(queue, level), warn)));
  return {
    watcherIsGone: hadWatcher && !hasWatcherAmong(fleet.heldLeases),
    isExcluded: ({ id, level }) => [...always, byLevel[level]].some((ids) => ids?.has(id)),
    hasOpenDecision: ({ id }) => parked.has(id),
  };
}

/** A project goes by its folder's name, and by any id that its config gives it. */
async function projectNames({ project, projectRoot }: Queue): Promise<string[]> {
  return [...(project ? [project] : []), ...(await configuredIds(projectRoot))];
}

async function exclusionsIn(list: StoredText, warn: Warn): Promise<Set<string>> {
  try {
    return await readExclusions(list);
  } catch (error) {
    // The watcher takes such a file for empty too.
    warn(`skipped an exclude file: ${messageOf(error)}`);
    return new Set();
  }
}

function hasAgent(
  queue: Queue,
  names: readonly string[],
  leases: readonly string[],
  wasArmed: boolean,
  { registry, queues }: Fleet,
): boolean {
  if (leases.includes(uniqueWatcherLease(queue))) return true;
  const prefix = watcherLeasePrefix(queue);
  const watched = leases
    .filter((name) => name.startsWith(prefix))
    .map((name) => registry.spell.project(name.slice(prefix.length)));
  if (names.some((name) => watched.includes(name))) {
    const hasNamesake = queues.some(
      ({ id, kind, project }) => id !== queue.id && kind === queue.kind && project === queue.project,
    );
    return !hasNamesake || wasArmed;
  }
  return names.length === 0 && watched.length > 0 && wasArmed;
}

function exists(list: StoredText): Promise<boolean> {
  return list.read().then(
    (text) => text !== undefined,
    () => true,
  );
}

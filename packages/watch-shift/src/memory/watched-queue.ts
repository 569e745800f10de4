import { openRegistry } from "@watchbill/decision-registry/legacy";
import { knownQueues, locateQueue, type Queue, uniqueWatcherLease } from "@watchbill/escalations";
import { callerLeases, safeName } from "@watchbill/lease-cli";
import { isDirectory } from "@watchbill/shared/files";
import { configuredIds } from "@watchbill/shared/project/ids";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { openLeases } from "@watchbill/storage/leases";

const LEASE_PREFIX = "watcher-";

/** The existing queue whose watcher's lease a session holds, if there is one. */
export async function queueWatchedBy(sessionId: string, cwd: string): Promise<Queue | undefined> {
  const watched = (
    await callerLeases(await openLeases(), { ...process.env, CLAUDE_CODE_SESSION_ID: sessionId })
  )
    .map(({ name }) => name)
    .filter((name) => name.startsWith(LEASE_PREFIX));
  if (watched.length === 0) return undefined;

  const { spell } = openRegistry();
  const projects = new Set(watched.map((name) => spell.project(name.slice(LEASE_PREFIX.length))));
  const isLeased = async (queue: Queue): Promise<boolean> => {
    if (queue.kind !== "project") return false;
    if (watched.includes(uniqueWatcherLease(queue))) return true;
    const names = [queue.project ?? [], await configuredIds(queue.projectRoot)].flat();
    return names.some((name) => projects.has(spell.project(safeName(name))));
  };

  const here = await locateQueue({ projectRoot: findProjectRoot(undefined, cwd) });
  if (await isLeased(here)) return isDirectory(here.dir) ? here : undefined;
  // The watcher has stepped into another folder. A lease that names only a project may fit several.
  const elsewhere: Queue[] = [];
  for (const queue of (await knownQueues()).queues) if (await isLeased(queue)) elsewhere.push(queue);
  return elsewhere.length === 1 ? elsewhere[0] : undefined;
}

import { openRegistry } from "@watchbill/decision-registry";
import { uniqueWatcherLease } from "@watchbill/escalations/watchers";
import { callerLeases, safeName } from "@watchbill/lease-cli";
import { configuredIds } from "@watchbill/shared/project/ids";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { type Context, openContext, type Queue } from "@watchbill/storage";
import { openLeases } from "@watchbill/storage/leases";

const LEASE_PREFIX = "watcher-";

/** The existing queue whose watcher's lease a session holds, if there is one. */
export async function queueWatchedBy(
  sessionId: string,
  cwd: string,
): Promise<{ context: Context; queue: Queue } | undefined> {
  const watched = (
    await callerLeases(await openLeases(), { ...process.env, CLAUDE_CODE_SESSION_ID: sessionId })
  )
    .map(({ name }) => name)
    .filter((name) => name.startsWith(LEASE_PREFIX));
  if (watched.length === 0) return undefined;

  const context = await openContext();
  const { queues } = context.storage;
  const { spell } = openRegistry(context);
  const projects = new Set(watched.map((name) => spell.project(name.slice(LEASE_PREFIX.length))));
  const isLeased = async (queue: Queue): Promise<boolean> => {
    if (queue.kind !== "project") return false;
    if (watched.includes(uniqueWatcherLease(queue))) return true;
    const names = [queue.project ?? [], await configuredIds(queue.projectRoot)].flat();
    return names.some((name) => projects.has(spell.project(safeName(name))));
  };

  const here = await queues.locate({ projectRoot: findProjectRoot(undefined, cwd) });
  if (await isLeased(here)) return (await here.exists()) ? { context, queue: here } : undefined;
  // The watcher has stepped into another folder. A lease that names only a project may fit several.
  const elsewhere: Queue[] = [];
  for (const queue of (await queues.list()).records) if (await isLeased(queue)) elsewhere.push(queue);
  const [queue, another] = elsewhere;
  return queue && !another ? { context, queue } : undefined;
}

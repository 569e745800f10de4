import { addExclusions } from "@watchbill/escalations/exclusions";
import { watcherLease } from "@watchbill/escalations/watchers";
import {
  type Claimant,
  claimLease,
  describeContention,
  describeTakeover,
  identify,
  isOwner,
  type Lease,
  readLease,
  releaseLease,
  stateOf,
} from "@watchbill/lease-cli";
import { checkGaugeUrl } from "@watchbill/queue-audit/gauge/fetch";
import { jsonLine, type Outcome, warn } from "@watchbill/shared/cli";
import { EXIT, isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { ellipsize } from "@watchbill/shared/text";
import { type Leases, openContext, type Queue } from "@watchbill/storage";
import { openLeases } from "@watchbill/storage/leases";
import { compareHandover } from "../memory/handover/compare.ts";
import type { Row } from "../memory/handover/reconcile.ts";
import { recordHumanTurn } from "../memory/presence.ts";
import { readWatch, warnOfShortfalls } from "../memory/watch.ts";
import { ownExcludeList } from "../shift/records.ts";
import { fencedShift, type Shift, type ShiftOptions, updateState } from "../shift/shift.ts";
import { shiftStates } from "../shift/state.ts";

interface Options extends ShiftOptions {
  pid?: number;
  lease?: string;
  gauge?: string;
  otherProject?: string[];
}

const MOST_LISTED = 5;

export async function run(options: Options): Promise<Outcome> {
  if (options.gauge !== undefined) checkGaugeUrl("--gauge", options.gauge);
  const otherProjects = options.otherProject?.map((dir) => findProjectRoot(dir));
  const [unfenced, leases] = await Promise.all([openContext(), openLeases()]);
  const located = await unfenced.storage.queues.locate(options);
  const holder = identify(options.lease ?? watcherLease(located), options);
  const earlier = await shiftStates(unfenced)
    .get(located.id)
    .catch((error: unknown) => {
      if (!isBadData(error)) throw error;
      warn(`some items may be offered again: ${messageOf(error)}`);
    });
  if (earlier && earlier.lease !== holder.name)
    await refuseIfHeld(leases, identify(earlier.lease, options), located);

  const shift = await fencedShift(unfenced, options, {
    leases,
    holder,
    token: await claim(leases, holder, located),
  });
  const { context, queue } = shift;
  await queue.ensure();
  // Its existence tells `queue-audit forgotten` that the queue has had a watcher.
  await addExclusions(ownExcludeList(queue), []);
  if (!earlier) await shiftStates(context).remove(queue.id);
  await updateState(shift, ({ findings, items }) => ({
    lease: holder.name,
    gauge: options.gauge,
    other_projects: otherProjects,
    findings: findings.filter(({ check }) => check !== "gauge" || options.gauge !== undefined),
    items,
  }));
  const returned = await recordHumanTurn(context, queue, context.now());
  return {
    output: jsonLine({
      lease: holder.name,
      token: shift.token,
      project: queue.project,
      queue_dir: queue.id,
      kind: queue.kind,
      orchestrator: queue.orchestrated,
      brief_due: returned !== undefined,
      handover: await summariseHandover(shift),
    }),
  };
}

async function claim(leases: Leases, claimant: Claimant, queue: Queue): Promise<number> {
  const result = await claimLease(leases, claimant);
  if (result.displaced) warn(describeTakeover(result.displaced, claimant.slug, result.acquired));
  if (!result.acquired) throw heldBy(result.holder, queue);
  if (result.token !== undefined) return result.token;
  // The caller took it with the Python tool, which gives no token.
  await releaseLease(leases, claimant);
  return claim(leases, claimant, queue);
}

/** A queue has one watcher, even if two sessions spell the role differently. */
async function refuseIfHeld(leases: Leases, claimant: Claimant, queue: Queue): Promise<void> {
  const lease = await readLease(leases, claimant.name);
  if (lease && stateOf(lease) !== "stale" && !isOwner(claimant, lease.body)) throw heldBy(lease, queue);
}

function heldBy(lease: Lease, queue: Queue): WatchbillError {
  return new WatchbillError("held", `${lease.name}: ${describeContention(lease)}`, {
    exitCode: EXIT.held,
    hint: "Stand down. Never force a lease.",
    fields: {
      lease: lease.name,
      holder: lease.body?.session_slug ?? null,
      holder_liveness: lease.liveness === "dead" ? "orphaned" : "held",
      project: queue.project,
      queue_dir: queue.id,
    },
  });
}

/** Short however much is open, as `next` brings each item that needs work. */
async function summariseHandover({ context, queue }: Shift): Promise<object | null> {
  const watch = await readWatch(context, queue);
  warnOfShortfalls(watch);
  const { path, written_at, unchanged, changed, gone, new: added, notes } = await compareHandover(watch);
  if (path === null) return null;
  const summary = (rows: Row[]): object => ({
    count: rows.length,
    first: rows.slice(0, MOST_LISTED).map(({ id, what }) => ellipsize([id, ...what].join(": "), 120)),
  });
  return {
    path,
    written_at,
    unchanged: { count: unchanged.length },
    changed: summary(changed),
    gone: summary(gone),
    new: summary(added),
    notes,
  };
}

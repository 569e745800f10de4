import { hasLowerTiers } from "@watchbill/escalations/queue-index";
import { notFound } from "@watchbill/escalations/refusal";
import { watcherLease } from "@watchbill/escalations/watchers";
import {
  type Claimant,
  confirmLease,
  describeHolder,
  identify,
  type Lease,
  RENEW_EVERY,
} from "@watchbill/lease-cli";
import { EXIT, isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import {
  type Context,
  checkId,
  type Leases,
  openContext,
  type Queue,
  type QueueOptions,
} from "@watchbill/storage";
import { openLeases } from "@watchbill/storage/leases";
import { type ShiftState, shiftStates } from "./state.ts";

export interface ShiftOptions extends QueueOptions {
  slug?: string;
}

/** A watch whose lease the caller holds. Every write through `context` or `queue` carries `token`. */
export interface Shift {
  context: Context;
  queue: Queue;
  leases: Leases;
  holder: Claimant;
  token: number;
  /** What the watcher signs with. */
  role: "escalation-watcher" | "recon-watcher";
}

/** Exits 75, with nothing written, unless the caller holds the lease. */
export async function openShift(options: ShiftOptions): Promise<Shift> {
  const [context, leases] = await Promise.all([openContext(), openLeases()]);
  const queue = await context.storage.queues.locate(options);
  const state = await shiftStates(context)
    .get(queue.id)
    .catch((error: unknown) => {
      throw isBadData(error) ? mustStartAgain("bad_state", messageOf(error)) : error;
    });
  const holder = identify(state?.lease ?? watcherLease(queue), { slug: options.slug });
  const { token } = await requireLease({ leases, holder }, 0);
  return fencedShift(context, options, { leases, holder, token });
}

export function mustStartAgain(code: string, message: string): WatchbillError {
  const hint = "Run `watch-shift start`, and stand down if that exits 75 too.";
  return new WatchbillError(code, message, { exitCode: EXIT.held, hint });
}

export async function fencedShift(
  unfenced: Context,
  options: QueueOptions,
  held: Pick<Shift, "leases" | "holder" | "token">,
): Promise<Shift> {
  const storage = unfenced.storage.fenced({ lease: held.holder.name, token: held.token });
  const queue = await storage.queues.locate(options);
  const role = queue.kind === "reconciliation" ? "recon-watcher" : "escalation-watcher";
  return { ...held, context: { ...unfenced, storage }, queue, role };
}

/** Checks that the lease is still the caller's, and renews it if that is due. */
export async function requireLease(
  { leases, holder, token }: Pick<Shift, "leases" | "holder"> & { token?: number },
  renewAfter: number = RENEW_EVERY / 2,
): Promise<Lease & { token: number }> {
  const { result, lease } = await confirmLease(leases, holder, renewAfter);
  if (result !== "applied" || lease.token === undefined || lease.token !== (token ?? lease.token)) {
    const other = lease === undefined ? "nobody" : describeHolder(lease);
    throw mustStartAgain("lease_lost", `you are not the watcher: ${holder.name} is held by ${other}`);
  }
  return { ...lease, token: lease.token };
}

/** A lease that was taken with `lease-claim` has no stored state yet. */
export async function readState({ context, queue, holder }: Shift): Promise<ShiftState> {
  return (await shiftStates(context).get(queue.id)) ?? emptyState(holder);
}

export function updateState(shift: Shift, change: (state: ShiftState) => ShiftState): Promise<ShiftState> {
  return shiftStates(shift.context).update(shift.queue.id, (state) =>
    change(state ?? emptyState(shift.holder)),
  );
}

function emptyState({ name }: Claimant): ShiftState {
  return { lease: name, findings: [], items: {} };
}

/** A record, open or closed, that is this watcher's to handle. */
export async function readRecord({ queue }: Shift, id: string): Promise<Escalation> {
  const record = await queue.get(checkId(id));
  if (record === undefined) throw notFound(queue, id);
  if (record.level < 2 && queue.kind === "project" && hasLowerTiers(queue)) {
    throw new WatchbillError(
      "level_forbidden",
      `${id} is at level ${record.level}, which the orchestrator handles`,
    );
  }
  return { ...record, id };
}

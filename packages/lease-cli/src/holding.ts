import { WatchbillError } from "@watchbill/shared/errors";
import { MINUTE } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import { type Claimant, isOwner } from "./identity.ts";
import { readLease } from "./listing.ts";
import type { Lease } from "./staleness.ts";

/** How often a long-lived holder sends a heartbeat, and so how soon it learns of a loss. */
export const RENEW_EVERY: number = MINUTE;

/** Each lost round means that the lease changed between our read and our write. */
export const ROUNDS = 10;

/** What a heartbeat or a release did, and the lease as it was before. */
export type Change =
  { result: "absent"; lease?: undefined } | { result: "applied" | "forced" | "refused"; lease: Lease };

/** Sends a heartbeat. `absent` and `refused` mean that the lease is lost. A storage fault throws. */
export function renewLease(leases: Leases, claimant: Claimant, force: boolean = false): Promise<Change> {
  return change(leases, claimant, force, "touch");
}

/** Like `renewLease`, for a holder that checks often: a heartbeat is sent only if the last is this old. */
export function confirmLease(leases: Leases, claimant: Claimant, renewAfter: number): Promise<Change> {
  return change(leases, claimant, false, "touch", renewAfter);
}

export async function releaseLease(
  leases: Leases,
  claimant: Claimant,
  force: boolean = false,
): Promise<Change> {
  const done = await change(leases, claimant, force, "remove");
  if (done.result === "absent") await leases.sync();
  return done;
}

async function change(
  leases: Leases,
  claimant: Claimant,
  force: boolean,
  action: "touch" | "remove",
  leastAge: number = 0,
): Promise<Change> {
  for (let round = 0; round < ROUNDS; round++) {
    const lease = await readLease(leases, claimant.name);
    if (lease === undefined) return { result: "absent" };
    const isOurs = isOwner(claimant, lease.body);
    if (!isOurs && !force) return { result: "refused", lease };
    const isDone = Math.abs(lease.age) < leastAge || (await leases[action](lease));
    if (isDone) return { result: isOurs ? "applied" : "forced", lease };
  }
  throw new WatchbillError("unusable_lease", "it keeps changing");
}

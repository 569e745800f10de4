import { MINUTE } from "@watchbill/shared/time";
import type { Claimant } from "./identity.ts";
import { isStale, type Lease } from "./staleness.ts";
import { LeaseStore } from "./store.ts";

/** How often a long-lived holder sends a heartbeat, and so how soon it learns of a loss. */
export const RENEW_EVERY: number = MINUTE;

/** What a heartbeat or a release did, and the lease as it was before. */
export type Change =
  { result: "absent"; lease?: undefined } | { result: "applied" | "forced" | "refused"; lease: Lease };

export interface ChangeOptions {
  /** Act on someone else's lease too. */
  force?: boolean;
  store?: LeaseStore;
}

function judge(lease: Lease | undefined, slug: string, force: boolean): Change {
  if (lease === undefined) return { result: "absent" };
  if (lease.body?.session_slug === slug) return { result: "applied", lease };
  return { result: force ? "forced" : "refused", lease };
}

function goesAhead({ result }: Change): boolean {
  return result === "applied" || result === "forced";
}

/** Sends a heartbeat. `absent` and `refused` mean that the lease is lost. A storage fault throws. */
export async function renewLease(
  { name, slug }: Claimant,
  { force = false, store = new LeaseStore() }: ChangeOptions = {},
): Promise<Change> {
  const touchIf = (isSafe: (lease: Lease) => boolean): Change => {
    const before = store.readAndTouch(name, (lease) => goesAhead(judge(lease, slug, force)) && isSafe(lease));
    return judge(before, slug, force);
  };
  // Only a stale lease can be on its way out, so only that needs the lock. A touch without the lock would
  // make it look safe to the next heartbeat.
  const isFresh = (lease: Lease): boolean => !isStale(lease, Date.now());
  const change = touchIf(isFresh);
  // Asked again, as it may have lapsed before the touch landed.
  const mayBeReaped = goesAhead(change) && change.lease !== undefined && !isFresh(change.lease);
  return mayBeReaped ? store.locked(name, () => touchIf(() => true)) : change;
}

export async function releaseLease(
  { name, slug }: Claimant,
  { force = false, store = new LeaseStore() }: ChangeOptions = {},
): Promise<Change> {
  const expected = judge(store.read(name), slug, force);
  if (expected.result === "absent") store.sync();
  if (!goesAhead(expected)) return expected;
  return store.locked(name, () => {
    const change = judge(store.read(name), slug, force);
    if (goesAhead(change)) store.remove(name);
    return change;
  });
}

import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import { renewLease } from "./holding.ts";
import type { Claimant } from "./identity.ts";
import { describeHolder } from "./messages.ts";
import { LEASE_TTL } from "./staleness.ts";

const RETRY_AFTER = 2 * SECOND;

/** A holder that is cut off gives up with this share of its TTL left, in which to stop its work. */
export const TIME_TO_STOP = 0.2;

export interface KeepOptions {
  every: number;
  signal: AbortSignal;
  warn: (message: string) => void;
  /** Go on when the lease has been released, until someone else takes it. */
  outlastRelease?: boolean;
}

/** Renews a lease until `signal` aborts, or until it is lost. Then it says why. */
export async function keepLease(
  leases: Leases,
  holder: Claimant,
  { every, signal, warn, outlastRelease }: KeepOptions,
): Promise<string | undefined> {
  const patience = (holder.ttl ?? LEASE_TTL) * (1 - TIME_TO_STOP);
  let renewedAt = Date.now();
  let lastTrouble: string | undefined;

  async function renewUntilLost(ended: AbortSignal): Promise<string | undefined> {
    while (await pause(lastTrouble ? Math.min(every, RETRY_AFTER) : every, ended)) {
      let trouble: string | undefined;
      try {
        const sentAt = Date.now();
        const { result, lease } = await renewLease(leases, holder);
        if (result === "refused" && lease.body) return `is now held by ${describeHolder(lease)}`;
        if (result !== "applied" && !outlastRelease) return "has been released";
        if (result !== "applied") trouble = "it has been released or damaged";
        renewedAt = sentAt;
      } catch (error) {
        trouble = messageOf(error);
      }
      if (trouble && trouble !== lastTrouble) warn(`cannot renew the lease ${holder.name}: ${trouble}`);
      lastTrouble = trouble;
    }
    return undefined;
  }

  // Apart from the renewals, since one of them may hang.
  async function expire(ended: AbortSignal): Promise<string | undefined> {
    while (await pause(Math.min(every, renewedAt + patience - Date.now()), ended)) {
      if (Date.now() - renewedAt >= patience)
        return "could not be renewed, and may soon pass to another host";
    }
    return undefined;
  }

  const finished = new AbortController();
  const ended = AbortSignal.any([signal, finished.signal]);
  const loss = await Promise.race([renewUntilLost(ended), ...(leases.remote ? [expire(ended)] : [])]);
  finished.abort();
  return loss && `the lease ${holder.name} ${loss}`;
}

/** False if `signal` cut it short. */
export function pause(duration: number, signal?: AbortSignal): Promise<boolean> {
  return delay(Math.max(1, duration), true, { signal }).catch(() => false);
}

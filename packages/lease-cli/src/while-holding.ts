import { EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { isRunning } from "@watchbill/shared/session/processes";
import { MINUTE, SECOND } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import { isUnreachable } from "@watchbill/storage/interface/results";
import { type Claim, claimLease } from "./claiming.ts";
import { releaseLease } from "./holding.ts";
import { type Claimant, uniqueSlug } from "./identity.ts";
import { keepLease, pause } from "./keeping.ts";
import type { Lease } from "./staleness.ts";

const CHECK_PID_EVERY = SECOND / 2;
const CHECKS_PER_CLAIM = 4;
const RENEWALS_PER_TTL = 6;

export interface Holding {
  /** For `storage.fenced({ lease: name, token })`. */
  token: number;
  /** Aborts when the work must stop: with a `lease_lost` error, or because the caller's signal did. */
  signal: AbortSignal;
}

export interface HoldOptions {
  /** Ends the wait for the lease, and is passed on to the work. */
  signal?: AbortSignal;
  /** False gives up at once if someone else holds it. Default: wait, and take over when they end. */
  wait?: boolean;
  /** After this long without a heartbeat, a stopped or cut-off holder is replaced. Default: a minute. */
  ttl?: number;
  /** Told of each claim that finds someone else holding it. */
  onHeld?: (holder: Lease) => void;
  warn?: (message: string) => void;
}

/**
 * Runs `work` once, while this process holds the lease, and then releases it. Gives undefined if the
 * lease was never ours. A holder on this host that dies is replaced within a second.
 */
export async function whileHolding<Result>(
  leases: Leases,
  name: string,
  work: (holding: Holding) => Promise<Result>,
  options: HoldOptions = {},
): Promise<Result | undefined> {
  const { ttl = MINUTE, warn = (): void => {} } = options;
  const { pid } = process;
  const holder: Claimant = { name, slug: uniqueSlug(name, pid), pid, runnerPid: pid, ttl };
  const token = await acquire(leases, holder, options);
  if (token === undefined) return undefined;

  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const keeping = keepLease(leases, holder, {
    every: ttl / RENEWALS_PER_TTL,
    signal: ended.signal,
    warn,
  }).then((loss) => loss && ended.abort(new WatchbillError("lease_lost", loss, { exitCode: EXIT.held })));
  try {
    return await work({ token, signal });
  } finally {
    ended.abort();
    await keeping;
    await releaseLease(leases, holder).catch((error) =>
      warn(`cannot release the lease ${name}: ${messageOf(error)}`),
    );
  }
}

async function acquire(
  leases: Leases,
  holder: Claimant,
  { signal, wait = true, onHeld, warn }: HoldOptions,
): Promise<number | undefined> {
  let hasWarned = false;
  while (!signal?.aborted) {
    let claim: Claim | undefined;
    try {
      claim = await claimLease(leases, holder);
    } catch (error) {
      if (!wait || !isUnreachable(error)) throw error;
      if (!hasWarned) warn?.(`waiting for the lease ${holder.name}: ${messageOf(error)}`);
      hasWarned = true;
    }
    if (claim?.acquired) return claim.token;
    if (claim) onHeld?.(claim.holder);
    if (!wait) break;
    // Hundreds of processes may wait for one lease, and a signal to a pid costs far less than a claim.
    const pid = claim?.holder.liveness === "alive" ? claim.holder.body?.pid : undefined;
    for (let check = 0; check < CHECKS_PER_CLAIM && (await pause(CHECK_PID_EVERY, signal)); check++) {
      if (pid !== undefined && !isRunning(pid)) break;
      // A server can release the lease and live on.
      if (!leases.remote && (await leases.read(holder.name)) === undefined) break;
    }
  }
  return undefined;
}

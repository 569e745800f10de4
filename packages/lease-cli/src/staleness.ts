import type { LeaseBody, PidScope } from "@watchbill/shared/schemas/lease";
import { HOUR, SECOND } from "@watchbill/shared/time";
import type { StoredLease } from "@watchbill/storage";

/** How long a lease outlasts its last heartbeat when nothing shows that its holder lives. */
export const LEASE_TTL: number = 2 * HOUR;

/** `shared-host` is a running process that outlives the holder. `unknown` cannot be probed from here. */
export type Liveness = "alive" | "shared-host" | "dead" | "unknown";

export interface Lease extends StoredLease {
  liveness: Liveness;
}

/** `held` and `orphaned` both keep rivals out; an orphan's process is gone. `stale` is free to take. */
export type LeaseState = "held" | "orphaned" | "stale";

export function ttlOf(body: LeaseBody | undefined): number {
  return body?.ttl_secs === undefined ? LEASE_TTL : body.ttl_secs * SECOND;
}

export function isStale({ body, age, liveness }: Pick<Lease, "body" | "age" | "liveness">): boolean {
  // A process that renews its own lease and has not done so is stopped or stuck.
  if (liveness === "alive" && body?.runner_pid !== body?.pid) return false;
  // An agent's pid can be wrong while the agent works on. A run's pids are exact, so their end is proof.
  if (liveness === "dead" && body?.runner_pid !== undefined) return true;
  return age > ttlOf(body);
}

export function stateOf(lease: Lease): LeaseState {
  if (isStale(lease)) return "stale";
  return lease.liveness === "dead" ? "orphaned" : "held";
}

/** Whether pids that were stored in one scope can be probed from another. */
export function reachOf(stored: PidScope, current: PidScope): "here" | "earlier-boot" | "elsewhere" {
  const differs = (key: keyof PidScope): boolean => stored[key] !== undefined && stored[key] !== current[key];
  if (stored.boot_id === undefined || current.boot_id === undefined) {
    return differs("host") || differs("pid_namespace") ? "elsewhere" : "here";
  }
  if (differs("boot_id")) return differs("host") ? "elsewhere" : "earlier-boot";
  return differs("pid_namespace") ? "elsewhere" : "here";
}

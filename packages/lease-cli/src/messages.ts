// Programs and prompts match these lines, so their wording is part of the interface.
import { oneLine } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import { isStale, type Lease, type Liveness, ttlOf } from "./staleness.ts";

const PID_IS: Readonly<Record<Liveness, string>> = {
  alive: "alive",
  "shared-host": "alive",
  dead: "not running",
  unknown: "on another host or namespace",
};

export function wholeSeconds(duration: number): number {
  return Math.trunc(duration / SECOND);
}

/** `watcher-shop-41 (pid 41 alive, heartbeat 5s ago)`. */
export function describeHolder({ body, age, liveness }: Lease): string {
  const holder = body
    ? `${oneLine(body.session_slug)} (pid ${body.pid} ${PID_IS[liveness]}`
    : "<unreadable lease body> (pid -1 not running";
  return `${holder}, heartbeat ${wholeSeconds(age)}s ago)`;
}

/** Why a claim did not get the lease. */
export function describeContention(lease: Lease): string {
  const { age } = lease;
  const ago = `${wholeSeconds(age)}s ago`;
  if (lease.body === undefined) return `lease held by <unknown> (lease body unreadable, heartbeat ${ago})`;
  const start = `lease held by ${oneLine(lease.body.session_slug)} (pid ${lease.body.pid} is not running`;
  if (lease.liveness === "dead" && age > ttlOf(lease.body)) {
    return (
      `${start} and its heartbeat is STALE — ${ago}, past the ${wholeSeconds(ttlOf(lease.body))}s TTL; ` +
      "the lease was reclaim-eligible and someone else won the reclaim race)"
    );
  }
  if (lease.liveness === "dead" && !isStale(lease)) {
    return (
      `${start}, but its heartbeat is FRESH — ${ago}; the lease is still held and is ` +
      `NOT reclaimable for another ${wholeSeconds(ttlOf(lease.body) - age)}s)`
    );
  }
  return `lease held by ${describeHolder(lease)}`;
}

export function describeTakeover(displaced: Lease, slug: string, acquired: boolean): string {
  return `${slug} ${acquired ? "took over" : "cleared"} the stale lease ${displaced.name} from ${describeHolder(displaced)}`;
}

import { codeOf, WatchbillError } from "@watchbill/shared/errors";
import type { LeaseBody } from "@watchbill/shared/schemas/lease";
import { recordSlugOfPid } from "@watchbill/shared/session/links";
import { formatTimestamp } from "@watchbill/shared/time";
import { renewLease } from "./holding.ts";
import type { Claimant } from "./identity.ts";
import { currentScope, startOf } from "./processes.ts";
import { isStale, type Lease } from "./staleness.ts";
import { LeaseStore } from "./store.ts";

export type Claim = ({ acquired: true; body: LeaseBody } | { acquired: false; holder: Lease }) & {
  /** The stale lease that this claim deleted. A rival may still have been first to create the next. */
  displaced?: Lease;
};

// Each lost round means that the lease changed hands between our read and our write.
const ROUNDS = 10;

/** Takes the lease if it is free, stale or the claimant's already. A storage fault throws. */
export async function claimLease(claimant: Claimant, store: LeaseStore = new LeaseStore()): Promise<Claim> {
  const body = await newBody(claimant);
  const standing = (lease: Lease): Standing => standingOf(lease, body, claimant.chosenSlug, Date.now());
  let found: Lease | undefined;
  let displaced: Lease | undefined;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      found = store.read(claimant.name);
      if (found === undefined) {
        if (store.create(claimant.name, body)) return { acquired: true, body, displaced };
      } else if (standing(found) === "rival") {
        return { acquired: false, holder: found, displaced };
      } else if (standing(found) === "own") {
        const { result, lease } = await renewLease(claimant, { store });
        store.sync();
        if (result === "applied") return { acquired: true, body: lease.body ?? body, displaced };
      } else {
        const created = await store.locked(claimant.name, () => {
          const current = store.read(claimant.name);
          if (current === undefined || standing(current) !== "abandoned") return false;
          store.remove(claimant.name);
          displaced = current;
          return store.create(claimant.name, body);
        });
        if (created) return { acquired: true, body, displaced };
      }
    }
    throw new WatchbillError("unusable_lease", `its file in ${store.folder} can be neither read nor created`);
  } catch (error) {
    // A fault lets the caller go ahead, which must never happen in sight of a rival.
    const timedOut = codeOf(error) === "lock_timeout";
    const holder = readAfterFault(store, claimant.name) ?? found;
    if (holder && (timedOut || standing(holder) === "rival")) return { acquired: false, holder, displaced };
    throw error;
  }
}

type Standing = "own" | "rival" | "abandoned";

function standingOf(lease: Lease, ours: LeaseBody, chosenSlug: boolean | undefined, now: number): Standing {
  const { body, liveness } = lease;
  if (body?.session_slug === ours.session_slug && body.pid === ours.pid && (body.pid > 0 || !chosenSlug)) {
    // The same number may be another process: one before a reboot, or one in another container.
    const comparable = body.pid_start !== undefined && ours.pid_start !== undefined;
    if (!comparable || liveness === "alive" || liveness === "shared-host") return "own";
    if (liveness === "dead") return "abandoned";
  }
  return isStale(lease, now) ? "abandoned" : "rival";
}

async function newBody({ slug, pid, runnerPid }: Claimant): Promise<LeaseBody> {
  return {
    session_slug: slug,
    pid,
    start_ts: formatTimestamp(Date.now()),
    record_slug: await recordSlugOfPid(pid),
    ...(pid > 0 && { ...currentScope(), pid_start: startOf(pid) }),
    ...(runnerPid !== undefined && { runner_pid: runnerPid, runner_start: startOf(runnerPid) }),
  };
}

function readAfterFault(store: LeaseStore, name: string): Lease | undefined {
  try {
    return store.read(name);
  } catch {
    return undefined;
  }
}

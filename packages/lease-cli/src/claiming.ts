import { codeOf, WatchbillError } from "@watchbill/shared/errors";
import type { LeaseBody } from "@watchbill/shared/schemas/lease";
import { recordSlugOfPid } from "@watchbill/shared/session/links";
import { formatTimestamp, SECOND } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import { isUnreachable } from "@watchbill/storage/interface/results";
import { ROUNDS } from "./holding.ts";
import { type Claimant, isOwner } from "./identity.ts";
import { readLease } from "./listing.ts";
import { currentScope, startOf } from "./processes.ts";
import { isStale, type Lease } from "./staleness.ts";

export type Claim = (
  | { acquired: true; body: LeaseBody; token: number | undefined }
  | { acquired: false; holder: Lease }
) & {
  /** The stale lease that this claim deleted. A rival may still have been first to create the next. */
  displaced?: Lease;
};

/** Takes the lease if it is free, stale or the claimant's already. A storage fault throws. */
export async function claimLease(leases: Leases, claimant: Claimant): Promise<Claim> {
  const { name } = claimant;
  let found: Lease | undefined;
  let displaced: Lease | undefined;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      found = await readLease(leases, name);
      const standing = found && standingOf(found, claimant);
      if (found && standing === "rival") return { acquired: false, holder: found, displaced };
      if (found?.body && standing === "own") {
        if (!(await leases.touch(found))) continue;
        await leases.sync();
        return { acquired: true, body: found.body, token: found.token, displaced };
      }
      const body = await newBody(claimant);
      const { token, removed } = await leases.take(name, body, found);
      if (removed) displaced = found;
      if (token !== undefined) return { acquired: true, body, token, displaced };
    }
    throw new WatchbillError("unusable_lease", "it can be neither read nor created");
  } catch (error) {
    // A fault lets the caller go ahead, which must never happen in sight of a rival.
    const timedOut = codeOf(error) === "lock_timeout";
    const holder =
      (isUnreachable(error) ? undefined : await readLease(leases, name).catch(() => undefined)) ?? found;
    if (holder && (timedOut || standingOf(holder, claimant) === "rival"))
      return { acquired: false, holder, displaced };
    throw error;
  }
}

type Standing = "own" | "rival" | "abandoned";

function standingOf(lease: Lease, claimant: Claimant): Standing {
  const { body, liveness } = lease;
  if (body?.pid === claimant.pid && isOwner(claimant, body) && (body.pid > 0 || !claimant.chosenSlug)) {
    // The same number may be another process: one before a reboot, or one in another container.
    const comparable = body.pid_start !== undefined && startOf(claimant.pid) !== undefined;
    if (!comparable || liveness === "alive" || liveness === "shared-host") return "own";
    if (liveness === "dead") return "abandoned";
  }
  return isStale(lease) ? "abandoned" : "rival";
}

async function newBody({ slug, pid, runnerPid, followerPid, ttl }: Claimant): Promise<LeaseBody> {
  return {
    session_slug: slug,
    pid,
    start_ts: formatTimestamp(Date.now()),
    record_slug: await recordSlugOfPid(pid),
    ...(pid > 0 && { ...currentScope(), pid_start: startOf(pid) }),
    ...(runnerPid !== undefined && { runner_pid: runnerPid, runner_start: startOf(runnerPid) }),
    ...(followerPid !== undefined && { follower_pid: followerPid, follower_start: startOf(followerPid) }),
    ...(ttl !== undefined && { ttl_secs: Math.ceil(ttl / SECOND) }),
  };
}

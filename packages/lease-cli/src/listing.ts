import { messageOf } from "@watchbill/shared/errors";
import { identifyCaller, ownPid } from "@watchbill/shared/session/caller";
import { enclosingRun, slugSuffix } from "./identity.ts";
import { safeName } from "./names.ts";
import type { Lease } from "./staleness.ts";
import { LeaseStore } from "./store.ts";

export interface LeaseListing {
  /** In name order. Each name is in its safe form. */
  leases: Lease[];
  /** Files that could not be read at all. A corrupt lease is in `leases`, without a body. */
  faults: { name: string; error: string }[];
}

/** Every lease. Throws only if the folder exists and cannot be listed. */
export function listLeases(store: LeaseStore = new LeaseStore()): LeaseListing {
  const listing: LeaseListing = { leases: [], faults: [] };
  for (const name of store.names()) {
    try {
      const lease = store.read(name);
      if (lease !== undefined) listing.leases.push(lease);
    } catch (error) {
      listing.faults.push({ name, error: messageOf(error) });
    }
  }
  return listing;
}

/**
 * The leases that the calling session holds: by its derived slug, through an enclosing `lease-run`, or
 * under a slug of its choice with its own pid. A caller with no identity holds none.
 */
export function callerLeases(
  env: NodeJS.ProcessEnv = process.env,
  store: LeaseStore = new LeaseStore(),
): Lease[] {
  const caller = identifyCaller(env);
  const suffix = slugSuffix(caller);
  return listLeases(store).leases.filter(({ name, body, liveness }) => {
    if (body === undefined) return false;
    if (suffix !== undefined && safeName(body.session_slug) === name + suffix) return true;
    if (body.pid === ownPid(caller) && liveness === "alive") return true;
    return body.session_slug === enclosingRun(name, env)?.slug;
  });
}

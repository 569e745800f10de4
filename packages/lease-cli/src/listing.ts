import { identifyCaller, ownPid } from "@watchbill/shared/session/caller";
import type { Found } from "@watchbill/storage";
import { type Leases, type StoredLease, safeName } from "@watchbill/storage/interface/leases";
import { enclosingRun, isOwner, slugSuffix } from "./identity.ts";
import { probe } from "./processes.ts";
import type { Lease } from "./staleness.ts";

function withLiveness(lease: StoredLease): Lease {
  return { ...lease, liveness: lease.body ? probe(lease.body) : "unknown" };
}

export async function readLease(leases: Leases, name: string): Promise<Lease | undefined> {
  const lease = await leases.read(name);
  return lease && withLiveness(lease);
}

/** Every lease, in order of its safe name. A corrupt one is among the records, without a body. */
export async function listLeases(leases: Leases): Promise<Found<Lease>> {
  const { records, unreadable } = await leases.list();
  return { records: records.map(withLiveness), unreadable };
}

/**
 * The leases that the calling session holds: by its derived slug, through an enclosing `lease-run`, or
 * under a slug of its choice with its own pid. A caller with no identity holds none.
 */
export async function callerLeases(leases: Leases, env: NodeJS.ProcessEnv = process.env): Promise<Lease[]> {
  const caller = identifyCaller(env);
  const suffix = slugSuffix(caller);
  return (await listLeases(leases)).records.filter(({ name, body, liveness }) => {
    if (body === undefined) return false;
    const slug = body.session_slug;
    if (suffix !== undefined && safeName(slug) === name + suffix) return isOwner({ slug }, body);
    if (body.pid === ownPid(caller) && liveness === "alive") return true;
    return slug === enclosingRun(name, env)?.slug;
  });
}

// Apart from the rest of the storage, so that a heartbeat loads no schema.
import { fleetRoot } from "@watchbill/shared/fleet";
import { databaseUrl } from "./database-url.ts";
import { FileLeases } from "./files/leases.ts";
import type { Leases } from "./interface/leases.ts";

/** The leases that every host shares. They are the same as a context's `storage.leases`. */
export async function openLeases(): Promise<Leases> {
  const url = databaseUrl();
  return url === undefined ? hostLeases() : (await import("./postgres/leases.ts")).openDatabaseLeases(url);
}

/** For a role that each host fills for itself. These stay in files when there is a database. */
export function hostLeases(): Leases {
  return new FileLeases(fleetRoot());
}

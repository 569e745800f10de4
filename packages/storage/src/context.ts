import { warn } from "@watchbill/shared/cli";
import { type Asker, askerFromShell } from "@watchbill/shared/session/asker";
import { databaseUrl } from "./database-url.ts";
import { openFiles } from "./files/storage.ts";
import type { Storage } from "./interface/storage.ts";

/** All that a rule knows of the world. A verb opens one and passes it down. */
export interface Context {
  readonly storage: Storage;
  /** The storage's clock, in milliseconds. */
  readonly now: () => number;
  readonly caller: Asker;
  readonly warn: (message: string) => void;
}

interface Purpose {
  /** The caller is about to wait for an answer, so it shares a host's few connections from its start. */
  waits?: boolean;
}

/** Opens this host's storage. A server that acts for several callers spreads it, with another `caller`. */
export async function openContext(given: Partial<Context> & Purpose = {}): Promise<Context> {
  const { storage, now } = given.storage
    ? { storage: given.storage, now: Date.now }
    : await openStorage(given.warn ?? warn, given);
  let { caller } = given;
  return {
    storage,
    now: given.now ?? now,
    warn: given.warn ?? warn,
    // Most verbs never ask who is calling.
    get caller(): Asker {
      caller ??= askerFromShell();
      return caller;
    },
  };
}

async function openStorage(
  warn: Context["warn"],
  { waits }: Purpose,
): Promise<Pick<Context, "storage" | "now">> {
  const url = databaseUrl();
  if (url === undefined) return { storage: openFiles(warn), now: Date.now };
  return (await import("./postgres/storage.ts")).openDatabase(url, warn, undefined, waits);
}

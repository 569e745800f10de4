import { fleetRoot } from "@watchbill/shared/fleet";
import { type Fence, fenceFiles, inheritedFence } from "../fenced.ts";
import { openFiles } from "../files/storage.ts";
import type { Changes } from "../interface/changes.ts";
import { isUnreachable, type Warn } from "../interface/results.ts";
import type { Storage } from "../interface/storage.ts";
import { Connection } from "./client/connection.ts";
import { Database } from "./client/database.ts";
import { databaseDecisions } from "./decisions.ts";
import { DatabaseLeases } from "./leases.ts";
import { databasePreparations } from "./preparations.ts";
import { isDatabaseId } from "./queue/names.ts";
import { DatabaseQueues } from "./queues.ts";
import { databaseLedgers } from "./sitting.ts";
import { databaseTable } from "./table.ts";
import { ThisHost } from "./this-host.ts";

/**
 * The team's database, with this host's files for what stays in them. It opens even if the database is down,
 * so that a server or a waiter can start; each call then says so.
 */
export async function openDatabase(
  url: string,
  warn: Warn,
  root: string = fleetRoot(),
  waits: boolean = false,
): Promise<{ storage: Storage; now: () => number }> {
  let isWaiter = waits;
  const connection: Connection = new Connection(url, {
    // Waiters come in hundreds. For any other call, a slot would cost more than a connection.
    takeSlot: async () => (isWaiter ? (await import("./client/slots.ts")).takeSlot(host.folder) : undefined),
  });
  const host = new ThisHost({ root, warn }, connection.address);
  const unfenced = openFiles(warn, root);
  const leases = new DatabaseLeases(new Database(connection));

  const storageWith = (fence?: Fence): Storage => {
    const db = new Database(connection, fence);
    const files = fence ? fenceFiles(unfenced, leases, fence) : unfenced;
    return {
      ...files,
      spansHosts: true,
      queues: new DatabaseQueues(db, host, files.queues),
      decisions: databaseDecisions(db, files.decisions.keyOf),
      ledgers: databaseLedgers(db, files.ledgers, host),
      preparations: databasePreparations(db, files.preparations),
      table: (kind) => databaseTable(db, kind),
      leases,
      async *changes(topics, options): AsyncGenerator<Changes> {
        if (!topics.some(({ source }) => isDatabaseId(source))) return yield* files.changes(topics, options);
        isWaiter = true;
        const { watchTopics } = await import("./listen/changes.ts");
        yield* watchTopics({ url, folder: host.folder, connection, files }, topics, options);
      },
      mayRule: () => connection.use(async () => connection.mayRule),
      fenced: storageWith,
    };
  };

  // This learns the database's clock, and refuses a schema that we do not know.
  await connection
    .use(async () => {})
    .catch((error: unknown) => {
      if (!isUnreachable(error)) throw error;
    });
  return { storage: storageWith(inheritedFence()), now: () => connection.now() };
}

import { fleetRoot } from "@watchbill/shared/fleet";
import { fenceFiles } from "../fenced.ts";
import type { Warn } from "../interface/results.ts";
import type { Storage } from "../interface/storage.ts";
import { watchTopics } from "./changes.ts";
import { FileDecisions } from "./decisions.ts";
import { FileLeases } from "./leases.ts";
import { fileLedgers } from "./ledgers.ts";
import { filePreparations } from "./preparations.ts";
import { FileQueues } from "./queues/queues.ts";
import { FileTable } from "./table.ts";
import { fileText } from "./text.ts";

/** What every part of the file back end needs. */
export interface Fleet {
  /** The fleet root. */
  readonly root: string;
  readonly warn: Warn;
}

/** The files that the Python tools use too, under the same locks. Reads inside are synchronous, for speed. */
export function openFiles(warn: Warn, root: string = fleetRoot()): Storage {
  const storage: Storage = {
    queues: new FileQueues({ root, warn }),
    decisions: new FileDecisions(root),
    leases: new FileLeases(root),
    ledgers: fileLedgers(root),
    preparations: filePreparations(root),
    table: (kind) => new FileTable(root, kind),
    decisionsIn: (otherRoot) => new FileDecisions(otherRoot),
    textAt: (path) => fileText(path),
    changes: watchTopics,
    mayRule: async () => true,
    fenced: (fence) => fenceFiles(storage, storage.leases, fence),
  };
  return storage;
}

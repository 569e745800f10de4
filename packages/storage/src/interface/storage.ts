import type { Changes, Topic, WatchOptions } from "./changes.ts";
import type { Decisions, Ledgers, Preparations, StoredText, Table, TableKind } from "./documents.ts";
import type { Leases } from "./leases.ts";
import type { Queues } from "./queue.ts";

/**
 * Everything that is stored. Writes land in order, and a retry finishes the job. Calls that are made
 * together, as with `Promise.all`, may share a round trip; calls in a loop cannot.
 */
export interface Storage {
  /** Other hosts share it, so its decisions and ledger may name a folder that only one of them has. */
  readonly spansHosts?: boolean;
  readonly queues: Queues;
  readonly decisions: Decisions;
  readonly leases: Leases;
  readonly ledgers: Ledgers;
  readonly preparations: Preparations;
  table<Row>(kind: TableKind<Row>): Table<Row>;
  /** The decisions in the files of another fleet root, which a flag has named. */
  decisionsIn(fleetRoot: string): Decisions;
  /** A text in a file that a flag has named. */
  textAt(path: string): StoredText;
  /**
   * Says when to read again. The first value is `"everything"`, and comes once the watch is live, so
   * nothing falls between a look and the wait after it. A timeout ends with one more, and so does any
   * change, within a second, or up to 20 if looks are slow. Leaving the loop frees the watch.
   */
  changes(topics: readonly Topic[], options?: WatchOptions): AsyncIterable<Changes>;
  /** False on a host that the database lets only ask, wait, collect, withdraw, hold leases and read. */
  mayRule(): Promise<boolean>;
  /** The same storage, whose writes are refused once the lease has passed to a later holder. */
  fenced(by: { lease: string; token: number }): Storage;
}

import type { LeaseBody } from "@watchbill/shared/schemas/lease";
import type { Topic } from "./changes.ts";
import type { Found } from "./results.ts";

export interface StoredLease {
  name: string;
  /** Undefined if it is corrupt. Such a lease has no owner. */
  body: LeaseBody | undefined;
  /** Higher than that of every earlier holder. A lease that the Python tool wrote has none. */
  token: number | undefined;
  heartbeat: number;
  /** The time from the heartbeat to this read, by the storage's clock. */
  age: number;
  /** Differs from one holder to the next. */
  version: string;
}

export interface Taking {
  /** The new holder's, or undefined if someone else was first. */
  token: number | undefined;
  /** Whether the lease to replace was deleted. A rival may still have been first to create the next. */
  removed: boolean;
}

/** Each change is a compare and swap on a lease that was read. Who may make it is for the caller to say. */
export interface Leases {
  /** They are kept in a database, so a holder that cannot renew will be replaced from another host. */
  readonly remote: boolean;
  topic(name: string): Topic;
  /** Undefined if absent; unreadable throws. */
  read(name: string): Promise<StoredLease | undefined>;
  /** In order of name. Each name is in its safe form. */
  list(): Promise<Found<StoredLease>>;
  /** Creates the lease if there is none, or replaces one whose holder and heartbeat are still as read. */
  take(name: string, body: LeaseBody, replacing?: StoredLease): Promise<Taking>;
  /** Moves the heartbeat. False if the lease has changed hands. */
  touch(lease: StoredLease): Promise<boolean>;
  /** False if the lease has changed hands or been renewed. */
  remove(lease: StoredLease): Promise<boolean>;
  /** Call it before reporting a claim or a release that an interrupted run had made already. */
  sync(): Promise<void>;
  /** Deletes what killed runs left behind. */
  sweep(): Promise<void>;
}

/** The name as it is stored. Two names with one safe form are one lease. */
export function safeName(name: string): string {
  return name.replace(/[^\w.#-]/gu, "-");
}

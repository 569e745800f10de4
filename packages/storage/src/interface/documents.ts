import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import type { Topic } from "./changes.ts";
import type { Found } from "./results.ts";

export interface StoredText {
  /** For a person to read. */
  readonly location: string;
  readonly topic: Topic;
  /** Undefined if there is none. */
  read(): Promise<string | undefined>;
  /**
   * Saves what `change` makes of the text, and says whether that differs. `change` may be called twice.
   * Undefined removes the text.
   */
  update(change: (text: string | undefined) => string | undefined): Promise<boolean>;
}

/** Declares a table of small JSON documents. */
export interface TableKind<Row> {
  /** Lower-case words joined by hyphens, such as `showings`. */
  readonly name: string;
  /** Checks a stored value. `source` names it in the error. */
  readonly parse: (value: unknown, source: string) => Row;
}

/** Any text is a key. `list` reads every row, so remove those that are spent. */
export interface Table<Row> {
  /** For the whole table: its changes name no key. */
  readonly topic: Topic;
  /** Undefined if absent; unreadable throws. */
  get(key: string): Promise<Row | undefined>;
  list(): Promise<Found<{ key: string; value: Row }>>;
  /** The last writer wins. It takes no lock, so do not mix it with `update` on one key. */
  put(key: string, value: Row): Promise<void>;
  /**
   * Saves what `change` makes of the row, with no other update in between, and returns that. `change`
   * may be called twice. Undefined removes the row, and its own argument leaves it as it is.
   */
  update<Next extends Row | undefined>(key: string, change: (row: Row | undefined) => Next): Promise<Next>;
  /** True for exactly one of several callers. */
  remove(key: string): Promise<boolean>;
}

export interface StoredDecision {
  /** What it is stored under, which a hand-edited `id` may no longer give. */
  key: string;
  decision: Decision;
}

export interface DecisionWriter {
  /** Undefined if absent. A corrupt one throws an error that `isBadData` accepts. */
  load(key: string): Promise<Decision | undefined>;
  /** Changes the given fields of loaded decisions and keeps the rest. A new one needs all its fields. */
  save(changes: ReadonlyMap<string, Partial<Decision>>): Promise<void>;
  /** Moves a corrupt decision out of sight, and says where it is kept. */
  setAside(key: string): Promise<string>;
}

/** Lists are in order of key. They never throw: a fault of the whole store is `unreadable` with no `id`. */
export interface Decisions {
  readonly topic: Topic;
  /** A write saves all of its changes or none, and costs the same for many as for one. */
  readonly isAtomic?: boolean;
  keyOf(id: string): string;
  /** Undefined if absent; unreadable throws. */
  get(key: string): Promise<Decision | undefined>;
  open(): Promise<Found<StoredDecision>>;
  /** `stamps` has each `escalations_dir` of a readable decision in any state, once, as it is spelled there. */
  openWithStamps(): Promise<Found<StoredDecision> & { stamps: string[] }>;
  /** In any state and any queue. */
  about(escalationIds: readonly string[]): Promise<Found<StoredDecision>>;
  /** Those about no escalation, in any state. */
  unlinked(): Promise<Found<StoredDecision>>;
  all(): Promise<Found<StoredDecision>>;
  /** Locks the keys. When it ends, what `work` has loaded is as durable as what it has written. */
  write<Result>(keys: readonly string[], work: (writer: DecisionWriter) => Promise<Result>): Promise<Result>;
}

export interface PeerLedger extends Ledger {
  /** Its name, as `locate` gives it. */
  path: string;
}

export interface Ledgers {
  /** The name of the ledger that `--ledger` gives, else of the current one. One given by path is a file. */
  locate(path?: string): string;
  topic(name: string): Topic;
  /** Undefined if absent. A corrupt one throws `bad_ledger`. */
  read(name: string): Promise<Ledger | undefined>;
  /** Holds the ledger's lock. `work` must not wait for a person or a server. What it saves is durable when it ends. */
  write<Result>(
    name: string,
    work: (save: (ledger: Ledger) => Promise<void>) => Promise<Result>,
  ): Promise<Result>;
  /** The other readable ledgers that someone may be reading numbers from. */
  peers(name: string, seed: string | undefined, projectRoots: readonly string[]): Promise<PeerLedger[]>;
}

export interface Prepared extends Found<Preparation> {
  /** The time of the newest preparation of any item. Undefined if the stores hold none. */
  lastPreparedAt: number | undefined;
}

export interface Preparations {
  /** The name of the store that a project's preparations go to. A path names a file, too. */
  locate(projectRoot: string): string;
  topic(name: string): Topic;
  /**
   * The preparations in the named store, else in every store that these projects may have written. Given the
   * keys of some `items`, it may leave out the others, and its cost follows those items. With `followLinks`, a
   * preparation that names an item's queue through a symbolic link is not left out.
   */
  read(
    projectRoots: readonly string[],
    name?: string,
    items?: readonly (readonly string[])[],
    followLinks?: boolean,
  ): Promise<Prepared>;
  /** Saves what `change` makes of a store, and returns that. A corrupt store throws. */
  update(name: string, change: (stored: Preparation[]) => Preparation[]): Promise<Preparation[]>;
}

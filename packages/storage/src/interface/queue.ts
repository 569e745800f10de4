import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Ask } from "@watchbill/shared/schemas/ask";
import type { ClosedHeadline, Escalation, Headline } from "@watchbill/shared/schemas/escalation";
import type { Topic } from "./changes.ts";
import type { StoredText } from "./documents.ts";
import type { Found, Lookup } from "./results.ts";

export interface QueueInfo {
  /** Opaque to rules. Decisions and ledgers store it, and verbs print it as `queue_dir`. */
  readonly id: string;
  /** `prompts` is a project's private queue for the clients' own prompts. */
  readonly kind: "project" | "reconciliation" | "prompts";
  /** The project's checkout on this host, if it is known. */
  readonly projectRoot: string | undefined;
  /** The project's name, folded. Two projects can share it: only `id` tells queues apart. */
  readonly project: string | undefined;
  /** An orchestrator owns it, so closes must go through that orchestrator's server. */
  readonly orchestrated: boolean;
  /** Agents on other hosts ask in it too. */
  readonly spansHosts?: boolean;
}

/** An ask with its record's id. */
export type StoredAsk = Ask & { id: string };

export interface PastQuestion {
  record: ClosedHeadline;
  answer: StoredAnswer | undefined;
}

/** Reading takes no lock and creates no queue. Only `all` and `closedSince` cost more as history grows. */
export interface QueueReader {
  /** In order of id. A record whose status is neither pending nor closed is named in `unreadable`. */
  pending(): Promise<Found<Escalation>>;
  /** Like `pending`, and faster, for a caller that needs only the short fields. */
  headlines(): Promise<Found<Headline>>;
  /** By id, for each record (among `ids`) that may be pending: text that differs once it has changed. */
  versions(ids?: readonly string[]): Promise<Map<string, string>>;
  /** Open or closed. Undefined if absent; unreadable throws. */
  get(id: string): Promise<Escalation | undefined>;
  /** A malformed id counts as unreadable. */
  getMany(ids: Iterable<string>): Promise<Lookup<Escalation>>;
  /** Like `getMany`, for a caller that must learn of a close whatever else the record lacks. */
  statuses(ids: Iterable<string>): Promise<Lookup<string>>;
  /** Every record that `keep` accepts, open or closed, each id once. */
  all(keep?: (record: Escalation) => boolean): Promise<Found<Escalation>>;
  /**
   * What was closed at `since` or later, in no order, including what `prune` has removed. With `latest`,
   * any but that many of the last may be left out. So may the records that the caller knows as `pending`.
   */
  closedSince(since: number, latest?: number, pending?: ReadonlySet<string>): Promise<Found<PastQuestion>>;
  /** The records with members that are open or were closed at `since` or later, and perhaps older ones. */
  clusters(since: number): Promise<Escalation[]>;

  /**
   * The asks that nobody has collected, whether or not their records are closed, or still there.
   * With `fingerprint`, those of this release that have another may be left out.
   */
  openAsks(fingerprint?: string): Promise<StoredAsk[]>;
  /** The uncollected asks with one of these fingerprints, then the collected ones that were `keyed`. */
  findAsks(fingerprints: readonly string[]): Promise<StoredAsk[]>;
  /** Collected or not, by record id. */
  getAsks(ids: Iterable<string>): Promise<Map<string, StoredAsk>>;
  /** By record id. An answer is stored before its close, so it counts only once the record is closed. */
  getAnswers(ids: Iterable<string>): Promise<Map<string, StoredAnswer>>;
}

/** Locks are taken in this order, and are not re-entrant. A write inside a write may take later ones. */
export interface QueueLocks {
  /** Held from the search for an ask until it is filed. */
  asks?: boolean;
  /** Held across a search of the queue and the write that depends on it. */
  queue?: boolean;
  /** The records to change, or whose asks or answers to change. */
  records?: readonly string[];
  /** The task that `nextId` issues an id for. */
  task?: string;
}

/**
 * Each call is durable when it returns, and what one call is given shares its syncs. A write is not a
 * transaction: a kill can stop it between two calls or two records, so a retry must finish the job.
 */
export interface QueueWriter {
  /** Those of the records that exist, in the order given. An unreadable one throws. */
  load(ids: readonly string[]): Promise<Map<string, Escalation>>;
  /** An id that the project has never used. It needs the `task` lock. */
  nextId(): Promise<string>;
  /** Stores a record under an id from `nextId`. Its ask is stored first, so no question is without one. */
  create(record: Escalation, ask?: Ask): Promise<void>;
  /** Changes the given fields of loaded records. Every other field stays exactly as it was stored. */
  update(changes: ReadonlyMap<string, Partial<Escalation>>): Promise<void>;
  /** An ask with `collected` leaves the open ones. Read, decide and save under its record's lock. */
  saveAsks(asks: readonly StoredAsk[]): Promise<void>;
  /** For asks whose records are gone. It needs the `asks` lock. */
  removeAsks(ids: readonly string[]): Promise<void>;
  /** Call it before the `update` that closes the records. */
  saveAnswers(answers: ReadonlyMap<string, StoredAnswer>): Promise<void>;
}

export interface Pruned {
  /** Closed records that were still among the open ones. */
  archived: string[];
  deleted: string[];
  /** Old enough to go, but a member of a pending cluster or an answer that nobody has collected. */
  kept: string[];
  locks_removed: number;
  /** Null on a dry run. */
  temporary_files_removed: number | null;
}

export interface Queue extends QueueInfo, QueueReader {
  /** Its keys are record ids. */
  readonly topic: Topic;
  exists(): Promise<boolean>;
  /** Creates the queue and lists it, so that a brief finds it. A write that may file a record does this. */
  ensure(): Promise<void>;
  /** When it ends, what `work` has loaded is as durable as what it has written. */
  write<Result>(locks: QueueLocks, work: (writer: QueueWriter) => Promise<Result>): Promise<Result>;
  /** A small text that belongs to the queue, such as `l2-handover.md` or an exclude list. */
  text(name: string): StoredText;
  /** Finishes the closes that a kill cut short. It deletes nothing. */
  archiveClosed(): Promise<void>;
  /**
   * Removes what was closed before `cutoff` and is no longer needed. `closedSince` still lists it. A prompt
   * loses its stored answer too, which holds its command, and may be left out if nobody answered it.
   */
  prune(cutoff: number, apply: boolean): Promise<Pruned>;
}

/** How a command names its queue. */
export interface QueueOptions {
  queueDir?: string;
  projectRoot?: string;
}

/** What a brief reads of one queue. */
export interface OpenRecords extends Found<Escalation> {
  queue: Queue;
  /** The uncollected asks, by record id. */
  asks: Map<string, StoredAsk>;
}

export interface QueueSearch {
  /** Only these projects' queues. Default: every known queue, and this project's. */
  projectRoots?: readonly string[];
  /** More queues, which other records point at. */
  ids?: readonly string[];
  /** Also gives the queues that the first release left the safeguards that filing would. */
  upgrade?: boolean;
}

/** Finding a queue creates nothing. */
export interface Queues {
  /** Changes when a queue is first filed to. */
  readonly topic: Topic;
  /** The queue that a command means. `queueDir` wins, and must exist. */
  locate(options?: QueueOptions): Promise<Queue>;
  /** The private queue for the prompts of a project's clients. */
  prompts(projectRoot?: string): Promise<Queue>;
  /** The queue with this id, which need not exist. */
  at(id: string): Promise<Queue>;
  /** The one spelling of an id that a person typed or another program stored. */
  normalId(id: string): string;
  /** Where this queue's project filed before its queue changed. Those questions stay there. */
  others(queue: Queue): Promise<Queue[]>;
  /** Every queue that has been filed to. One that has vanished with open questions is `unreadable`. */
  list(): Promise<Found<Queue>>;
  /** The existing queues that a brief reads, in order of id, and their projects' checkouts. */
  search(search: QueueSearch): Promise<Found<Queue> & { projectRoots: string[] }>;
  /**
   * In a fixed number of round trips. It never throws: a queue that fails has an `unreadable` entry. With
   * `askIds`, the asks of other records may be left out.
   */
  readOpen(queues: readonly Queue[], askIds?: ReadonlySet<string>): Promise<OpenRecords[]>;
}

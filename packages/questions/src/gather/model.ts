import type { Registry } from "@watchbill/decision-registry";
import type { QueueIndex } from "@watchbill/escalations/queue-index";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import type { PeerLedger } from "@watchbill/storage";
import type { AwaitingClose, Project, Question, Shortfall } from "../model.ts";

/** One reading of the stores. */
export interface Stores {
  now: number;
  registry: Registry;
  queues: Map<string, QueueIndex>;
  /** The open ones, with the project and queue in their normal spelling. */
  decisions: Decision[];
  /** Whether a decision that is not among them may still be open. */
  hidesDecision: (id: string) => boolean;
  /** Those of the open items, by the text of their keys. */
  preparations: Map<string, Preparation>;
  /** Reads the same stores again, for any items. */
  readPreparations: (items: readonly (readonly string[])[]) => Promise<Map<string, Preparation>>;
  lastPreparedAt: number | undefined;
  projects: Project[];
  /** Whether `--project` lets this project through. */
  isWanted: (project: string | undefined) => boolean;
  /** Whether this item is among those that were asked for. */
  isNamed: (key: readonly string[]) => boolean;
  /** Apart from those of the queues, which each index keeps. */
  shortfalls: Shortfall[];
}

export interface Listing {
  questions: Question[];
  awaitingClose: AwaitingClose[];
  /** The ids of the open decisions that are left out because a cluster stands for them. */
  covered: Set<string>;
}

export interface Numbered {
  /** The open questions, by number. */
  questions: Map<number, Question>;
  /** With the new numbers. It has not been saved. */
  ledger: Ledger;
  peers: PeerLedger[];
}

export interface Gathered extends Stores, Numbered, Pick<Listing, "awaitingClose"> {}

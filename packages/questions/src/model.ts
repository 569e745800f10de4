// A gathered sitting, as every surface sees it. All text here was written by agents and is raw:
// whoever shows it makes it safe for that medium.

import type { EarlierAnswer } from "@watchbill/escalations/earlier";
import type { PromptKind } from "@watchbill/escalations/rules/prompts";
import type { Option, Wording } from "@watchbill/escalations/wording";
import type { Ask } from "@watchbill/shared/schemas/ask";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ledger, Ruling } from "@watchbill/shared/schemas/ledger";
import type { ItemKey, Preparation, Standing } from "@watchbill/shared/schemas/preparation";
import type { Topic } from "@watchbill/storage";

export type { EarlierAnswer, Option };

/** Where a sitting is read from, as the flags give it. Everything has a default. */
export interface Sources {
  projectRoot?: string[];
  decisionsRoot?: string;
  sessionsRoot?: string;
  handover?: string;
  preparation?: string;
  project?: string;
  ledger?: string;
  /** Default: the time of each call. */
  now?: number;
}

export interface Project {
  name: string;
  root: string;
}

/** Who is asking, for a question that was filed with `ask`. */
export interface Asker {
  /** The client, the branch or worktree, and a short session name, in one line. */
  description: string;
  isWaiting: boolean;
}

/** One open question: a pending escalation, an open decision, or both. */
export interface Question extends Wording {
  key: ItemKey;
  /** The escalation's id, or the decision's where the key is a decision's. */
  id: string;
  /** Its own record, or the one that its decision is linked to. */
  record: Escalation | undefined;
  escalationId: string | null;
  decisionId: string | null;
  /** The project that the decision is filed under, which may differ from its queue's. */
  decisionProject?: string;
  project: string;
  projectRoot: string | null;
  taskId: string | null;
  queueDir: string | null;
  severity: string;
  category: string;
  /** The role that asked, or empty. */
  askedBy: string;
  /** The label of the option that the asker itself would choose. */
  askerRecommends?: string;
  /** Whether several options may be chosen. */
  multi: boolean;
  ask?: Ask;
  /** Set for a client's own prompt, which is never grouped or shown shortened. */
  prompt?: PromptKind;
  filedAt: number | undefined;
  /** Milliseconds since filing. */
  age: number;
  /** The question as it was first asked. */
  summary: string;
  /** The records that an answer closes along with this one. */
  members: readonly string[];
  /** The pending clusters that would close this one. */
  clusters: readonly string[];
  /** Holds the recommendation with its evidence, and what applying does. Most items have none. */
  preparation: Preparation | undefined;
  /** An orchestrator acts on the close, so an answer must name an action unless its option does. */
  needsAction: boolean;
  /** Its queue is closed only by its watcher, so an answer becomes an amendment. */
  reconciliation: boolean;
  /** Identifies this question in this wording. Send it back with an answer. */
  shown: string;
}

export interface Probe {
  probe: string;
  result: "owns" | "mentions" | "empty" | "unavailable";
  evidence: string;
  owner?: string;
  ownerTask?: string;
  /** The source is unavailable because it does not exist, not because it is broken. */
  absent?: boolean;
}

export interface Gate {
  number: number;
  name: string;
  held: boolean;
  evidence: string;
  note: string;
}

/** Why an item needs nothing from the operator, and what would end that. */
export interface Hold {
  source: "ledger" | "preparation" | "pin" | "ownership";
  standing: Standing;
  /** Null where only a person can release it. */
  release: { observed: string; released: boolean; measured_at: string } | null;
}

/** A numbered question, with whether someone else is dealing with it. It is all that an answer needs. */
export interface NumberedQuestion extends Question {
  number: number;
  probes: Probe[];
  /** In force for a standing item. On any other, it has just been released. */
  hold: Hold | undefined;
  /** The project has no orchestrator or task store, so nobody expects probes or preparation of it. */
  plain: boolean;
  /** An answer that is on record and waits for `apply`. */
  answer: Ruling | undefined;
}

export interface Item extends NumberedQuestion {
  asker?: Asker;
  bucket: "live" | "report_only" | "closeable" | "standing";
  /** Empty unless the item seems to have been ruled on already. */
  gates: Gate[];
  /** Rulings found on the item's closed members, which may already answer it. */
  ruledMembers: { id: string; resolution: string }[];
  /** The members that an answer would close, with what each asks. */
  openMembers: { id: string; question: string }[];
  /** The numbers of the other open items that ask the very same, in the same project. */
  sameAs: number[];
  /** What the project answered when it was last asked the same, or nearly. */
  earlier?: EarlierAnswer;
}

export interface StandingItem extends Item {
  hold: Hold;
}

export interface DoneItem {
  number: number;
  key: string[];
  id: string;
  escalationId: string | null;
  decisionId: string | null;
  /** Empty if another program numbered the item. */
  title: string;
  doneAt: string;
  /** The answer that this sitting gave, as one text. Empty if the item was closed elsewhere. */
  answer: string;
}

/** An answer that its asker has not collected, and that nobody has marked as carried out. */
export interface UndoneAnswer {
  key: ItemKey;
  id: string;
  /** Null once the ledger has forgotten it, or if no brief ever listed it. */
  number: number | null;
  project: string;
  question: string;
  resolution: string;
  answeredAt: string;
  asker: Asker;
}

/** A decision that is still open although its escalation has closed. */
export interface AwaitingClose {
  decisionId: string;
  escalationId: string;
  project: string;
  queueDir: string;
  status: string;
}

export interface Shortfall {
  source: string;
  path: string;
  reason: string;
}

export interface Sitting {
  generatedAt: number;
  /** What the operator is asked, in number order, like every list here. */
  numbered: Item[];
  standing: StandingItem[];
  /** Empty without `applyCloses`. */
  closeable: Item[];
  /** Listed as "Answered, not yet done", and not under `done`. */
  undone: UndoneAnswer[];
  done: DoneItem[];
  awaitingClose: AwaitingClose[];
  shortfalls: Shortfall[];
  queuesScanned: string[];
  /** What to watch for a change to the sitting. */
  topics: Topic[];
  projects: Project[];
  /** The time of the newest stored preparation, open item or not. */
  lastPreparedAt: number | undefined;
  ledger: Ledger;
  ledgerPath: string;
  /** Set if nothing was saved: the numbers that are only provisional. */
  unsaved?: ReadonlySet<number>;
}

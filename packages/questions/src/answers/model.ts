import type { Review } from "@watchbill/escalations/operations/apply-ruling";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import type { AnswerAction, ItemKey } from "@watchbill/shared/schemas/preparation";
import type { Queue } from "@watchbill/storage";
import type { Reader } from "../ledger/showings.ts";
import type { NumberedQuestion } from "../model.ts";

/** What a person said about one question. */
export interface Answer {
  number?: number;
  /** In place of `number`. It needs `shown`, and no brief. */
  key?: ItemKey;
  /** The item's `shown`, or with `key` its wording's digest. Default: what a brief showed the reader. */
  shown?: string;
  kind: "option" | "text" | "dismiss";
  /** The chosen option as it was typed, which may be several joined by commas. */
  label?: string;
  /** In place of `label`. */
  labels?: string[];
  /** A note on the options, the free text itself, or the reason for a dismissal. */
  note: string;
  /** Overrides the option's own. */
  action?: AnswerAction;
  /** It is one of several that were answered at a stroke. */
  inBulk?: boolean;
  /** The token's two halves, for quoting when it is asked back. */
  typed?: { item: string; option: string };
}

/** What holds for all the answers of one call. */
export interface AnswerOptions {
  /** Such as `answer`, `sit`, `docket` or `phone`. */
  surface: string;
  /** Who is answering. It is needed for answers that carry no `shown`. */
  reader?: Reader;
  /** For answers that name no action, and whose option names none. */
  action?: AnswerAction;
  /** Replace the answers of closed items, if nobody has collected them. */
  change?: boolean;
  /** Put the answers on record in the ledger, and leave the rest to `apply`. */
  recordOnly?: boolean;
}

/** What was decided about one item. */
export interface Decided {
  entry: LedgerEntry;
  /** Undefined if it is not open. */
  question: NumberedQuestion | undefined;
  answers: Answer[];
  outcome: Ruling | Problem;
}

/** A ruling that is on record in the ledger. */
export interface RecordedRuling {
  number: number;
  id: string;
  ruling: Ruling;
}

/** A ruling on its way through the stores. */
export interface Job extends RecordedRuling {
  /** Its record, as it was before the write. A decision may have none. */
  linked?: { queue: Queue; record: Escalation };
  /** Whether this run has changed anything. */
  wrote: boolean;
  notices: string[];
  /** What stopped it. It then takes no further step. */
  error?: unknown;
}

/** Called under the record's lock. It throws to refuse the ruling, or says what to store along with it. */
export type Reviewer = (job: Job, record: Escalation) => Promise<Required<Review>>;

/** Why an answer was not taken. */
export interface Problem {
  code: string;
  message: string;
}

/** A call for the caller to make with its own tools. */
export interface Payload {
  tool: string;
  args: unknown;
}

export interface AnswerResult {
  /** Null for a token that named no number. */
  number: number | null;
  /** The escalation's or decision's id, or empty if the number named no item. */
  id: string;
  /** Ids repeat between projects, so this is how a person sees what the number reached. */
  question: string;
  /**
   * `applied`: done by this call. `already_applied`: this same answer had been carried out before.
   * `ask_back`: nothing was recorded; the person must answer again.
   * `refused`: a store would not take it; the item stays open.
   * `closed_elsewhere`: someone else closed it first.
   * `failed`: the answer is on record, and `apply` will finish it.
   */
  status: "applied" | "already_applied" | "ask_back" | "refused" | "closed_elsewhere" | "failed";
  /** The resolution where it was applied, else the reason, for a person. */
  message: string;
  /** A stable name for the reason, such as `changed`, `needs_action` or `declared_pin_refused`. */
  code?: string;
  /** Pending escalations on the same task or member. They are never closed. */
  twins: string[];
  /** Things worth telling the person, although the answer stands. */
  notices: string[];
  /** The task and memory updates. A plain project has no such tools, and gets none. */
  payloads: Payload[];
}

export interface Written {
  results: AnswerResult[];
  /** Marks them as applied in the ledger. Call it once they are told: until then, a new run tells them again. */
  settle: () => Promise<void>;
}

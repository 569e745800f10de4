import type { AnswerAction } from "@watchbill/shared/schemas/preparation";

/** What a person said about one numbered item. */
export interface Answer {
  number: number;
  kind: "option" | "text" | "dismiss";
  /** The chosen option. */
  label?: string;
  /** In place of `label`, where the question allows several. */
  labels?: string[];
  /** A note on the option, the free text itself, or the reason for a dismissal. */
  note: string;
  /** Overrides the option's own. */
  action?: AnswerAction;
  /** The item's `shown` as the person saw it. Default: what the last brief showed. */
  shown?: string;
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

export function succeeded({ status }: AnswerResult): boolean {
  return status === "applied" || status === "already_applied";
}

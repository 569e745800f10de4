// Why an answer did not go through, and whether trying it again could help.
import { carriesRuling } from "@watchbill/escalations/rules/ruling";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import type { LedgerEntry, Ruling } from "@watchbill/shared/schemas/ledger";
import { ANSWER_ACTIONS } from "@watchbill/shared/schemas/preparation";
import type { NumberedQuestion } from "../model.ts";
import type { Answer, AnswerResult, Job, Problem } from "./model.ts";
import { closeOf, resolutionOf } from "./rulings.ts";

type Named = Pick<AnswerResult, "number" | "id" | "question">;

/** Errors that a retry would only meet again. After any other, the answer stays on record. */
const FINAL_ERRORS = new Map<string | undefined, AnswerResult["status"]>([
  ["needs_action", "ask_back"],
  ["changed", "ask_back"],
  ["closed_elsewhere", "closed_elsewhere"],
  ["not_found", "closed_elsewhere"],
  ["declared_pin_refused", "refused"],
  ["park_on_info", "refused"],
  ["already_parked", "refused"],
  ["level_forbidden", "refused"],
  ["illegal_transition", "refused"],
  ["collected", "refused"],
  ["refused", "refused"],
]);

/** For an answer that was not recorded. */
export function notTaken(item: Named, { code, message }: Problem): AnswerResult {
  const status = code === "done" ? "closed_elsewhere" : code === "refused" ? "refused" : "ask_back";
  return { ...item, code, message, status, twins: [], notices: [], payloads: [] };
}

/** For one that was recorded, and then stopped by `error`. */
export function notWritten(item: Named, error: unknown): AnswerResult {
  const failure = { status: statusAfter(error), code: codeOf(error), message: messageOf(error) };
  return { ...item, ...failure, twins: [], notices: [], payloads: [] };
}

export function statusAfter(error: unknown): AnswerResult["status"] {
  const cause = codeOf(error) === "member_first" ? (error as Error).cause : undefined;
  return cause === undefined ? (FINAL_ERRORS.get(codeOf(error)) ?? "failed") : statusAfter(cause);
}

export function unknownItem({ key, number, typed }: Answer): Problem {
  if (key) return { code: "done", message: "this question is no longer open, so this answer was not used" };
  if (number !== undefined)
    return { code: "unknown_item", message: "no question has this number; run `watchbill` to list them" };
  const message = `expected an item's number or a range, as in 3=A or 2-6=A, not ${JSON.stringify(typed?.item)}`;
  return { code: "not_a_number", message };
}

export function whyNotOpen(
  { state, answer, vanished }: LedgerEntry,
  question: NumberedQuestion | undefined,
): Problem {
  if (question?.hold) {
    const { kind, owner, evidence } = question.hold.standing;
    return { code: "standing", message: `this item is standing (${kind}, ${owner}): ${evidence}` };
  }
  if (state !== "done") {
    const causes = "has joined a cluster, is unreadable, or is outside the projects asked for";
    return { code: "out_of_sight", message: `this item ${causes}; run \`watchbill\` to see what is open` };
  }
  if (vanished)
    return { code: "done", message: "this item was deleted or moved, so this answer was not used" };
  if (answer?.applied_at) {
    return { code: "done", message: `this item is done; it was already answered: ${resolutionOf(answer)}` };
  }
  const unfinished = answer ? ". An earlier answer is on record; `apply` will finish or report it" : "";
  const how = "it was already closed, or its asker has withdrawn it";
  return { code: "done", message: `this item is done; ${how}, so this answer was not used${unfinished}` };
}

export function needsAction(number: number, { label }: Ruling): Problem {
  const ways = `as in ${number}=${label}/resume${label ? "" : ":…"} or with --action`;
  const actions = ANSWER_ACTIONS.join(", ");
  return {
    code: "needs_action",
    message: `an orchestrator acts on this answer, so name its action (${actions}), ${ways}`,
  };
}

/** Why a ruling changed nothing. Undefined if that is because an earlier run had delivered it. */
export function tooLate({ ruling }: Job, record: Escalation): WatchbillError | undefined {
  const { id, status, resolved_by, resolution } = record;
  if (carriesRuling(record, closeOf(ruling))) return undefined;
  if (isPending(record))
    return new WatchbillError("already_parked", `${id} is parked already: ${resolution}`);
  const by = resolved_by ?? "someone else";
  return new WatchbillError(
    "closed_elsewhere",
    `${id} was already ${status} by ${by}: ${resolution ?? "no text"}`,
  );
}

/** An orchestrator's server is asked only once, and only with an action. Otherwise the job says why not. */
export function isDueAtServer(job: Job, record: Escalation): boolean {
  if (!isPending(record) || carriesRuling(record, closeOf(job.ruling))) job.error = tooLate(job, record);
  else if (job.ruling.action !== null) return true;
  else job.error = Object.assign(new Error(), needsAction(job.number, job.ruling));
  return false;
}

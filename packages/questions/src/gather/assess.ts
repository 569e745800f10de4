// Decides, for one question, who has it and whether the operator needs to see it.
import type { LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { endsInRuling, holdsRuling } from "../answers/amendments.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import type { Item } from "../model.ts";
import { allHeld, evaluateGates, ruledMembers } from "../rules/gates.ts";
import { type Evidence, probeOwnership } from "../rules/ownership.ts";
import { findHold, isInForce, type Statuses } from "../rules/standing.ts";
import type { Found } from "./questions.ts";

export interface Occasion {
  now: number;
  applyCloses: boolean;
  /** The caller named a source of probes or preparations, and so wants to hear of them. */
  namesSources: boolean;
}

export function assess(found: Found, entry: LedgerEntry, evidence: Evidence, occasion: Occasion): Item {
  const { question, view, record, filedAt } = found;
  const { preparation, project } = question;
  const { tasks } = evidence;
  const escalationId = question.escalationId ?? "";
  const probes = probeOwnership({ escalationId, taskId: question.taskId ?? "", project, filedAt }, evidence);
  const around = question.key[0] === "esc" && record ? view?.around(record) : undefined;
  const gates = evaluateGates(escalationId || question.id, preparation?.gate_facts, around);
  const answer = isUnapplied(entry) && entry.answer?.kind !== "carve_out" ? entry.answer : undefined;

  const statuses: Statuses = {
    task: (id) => ("byId" in tasks ? tasks.byId.get(id)?.status : undefined),
    escalation: (id) => view?.find(id)?.status,
  };
  // An open decision beside a ruling means that the question was put again, unless we have yet to close it.
  const isRuled = question.reconciliation && record !== undefined && endsInRuling(record);
  const awaitsWatcher =
    isRuled && (question.decisionId === null || (answer !== undefined && holdsRuling(record, answer)));
  const claims = {
    ledger: entry.standing,
    preparation: preparation?.standing ?? null,
    record,
    awaitsWatcher,
    probes,
  };
  const hold = findHold(claims, statuses, occasion.now);

  const ruled = ruledMembers(around);
  const bucket = (): Item["bucket"] => {
    if (isInForce(hold)) return "standing";
    if (occasion.applyCloses && allHeld(gates) && answer === undefined) return "closeable";
    return preparation?.gate_facts.ruling.held || ruled.length > 0 ? "report_only" : "live";
  };
  const isFleets = question.reconciliation || view?.queue.orchestrated === true;
  const plain = !occasion.namesSources && !isFleets && "absent" in tasks && tasks.absent;
  return {
    ...question,
    plain,
    sameAs: [],
    number: entry.number,
    bucket: bucket(),
    probes,
    gates,
    hold,
    ruledMembers: ruled,
    answer,
  };
}

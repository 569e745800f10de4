// A ruling is an answer made complete, so that carrying it out needs nothing from the brief. A retry knows
// its own work by the texts that a ruling leaves in the stores.

import type { Ruling as Close } from "@watchbill/escalations/rules/ruling";
import { choicesText, type Option, RULING_TITLE } from "@watchbill/escalations/wording";
import { spacedJson } from "@watchbill/shared/json";
import type { Choice } from "@watchbill/shared/schemas/answer";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { NumberedQuestion } from "../model.ts";
import type { AgreedMarker, PreparedMarker } from "./markers.ts";
import type { Answer, AnswerOptions } from "./model.ts";

const UNLABELLED = { text: "(free text)", dismiss: "(dismissed)" } as const;
const OPERATOR_EVIDENCE = "The operator answered in a sitting";

export const PREPARER = "sitting-preparer";

interface Circumstances extends AnswerOptions {
  sittingId: string;
  turns: number;
  now: number;
  by: string;
}

export function rulingFor(
  question: NumberedQuestion,
  { kind, note: typed, action }: Answer,
  chosen: readonly Option[],
  { sittingId, turns, now, by, surface, action: fallback }: Circumstances,
): Ruling {
  const note = typed.trim();
  const label = chosen.map((option) => option.label).join(",");
  const at = formatTimestamp(now);
  const lean = question.preparation?.recommendation;
  const given = { answer: kind === "option" ? label : UNLABELLED[kind], answer_rounds: turns, at };
  const optionsAction = chosen.find((option) => option.action)?.action;
  return {
    kind,
    label,
    text: kind === "text" ? note : chosen.map(({ text }) => text).join("; "),
    choices: chosen.length > 1 ? chosen.map(({ label, text }) => ({ label, text })) : undefined,
    note: kind === "text" ? "" : note,
    action: action ?? optionsAction ?? (kind === "dismiss" ? "close_only" : fallback) ?? null,
    by,
    surface,
    answered_at: at,
    turns,
    markers: question.prompt ? [] : markerLines(question.preparation, sittingId, given),
    rationale: lean && "option" in lean && lean.option.trim() === label ? lean.evidence_chain : "",
    subject: subjectOf(question),
    applied_at: null,
  };
}

export function subjectOf(question: NumberedQuestion): Ruling["subject"] {
  const ruled = question.probes.find(({ probe }) => probe === "task_ruling");
  return {
    question: question.question,
    severity: question.severity,
    project: question.decisionProject ?? question.project,
    project_root: question.projectRoot,
    queue_dir: question.queueDir,
    escalation_id: question.escalationId,
    decision_id: question.decisionId,
    task_id: question.taskId,
    revision: question.digest,
    preparation: question.preparation,
    last_ruling: question.record && lastRulingOn(question.record),
    members: [...question.members],
    reconciliation: question.reconciliation,
    plain: question.plain,
    earlier_ruling: ruled?.result === "unavailable" ? "" : (ruled?.evidence ?? ""),
  };
}

/** Two lines for the record's triage note, which say what was recommended and whether the operator agreed. */
export function markerLines(
  preparation: Preparation | undefined,
  sittingId: string,
  given: Omit<AgreedMarker, "agreed">,
): string[] {
  const lean = preparation?.recommendation ?? { no_lean: "not prepared" };
  const prepared: PreparedMarker = {
    no_lean_reason: "no_lean" in lean ? lean.no_lean : "",
    prepared_at: preparation?.prepared_at ?? given.at,
    recommendation: "option" in lean ? lean.option.trim() : "",
    sitting_id: sittingId,
  };
  const agreed: AgreedMarker = {
    agreed: "option" in lean ? prepared.recommendation === given.answer : null,
    answer: given.answer,
    answer_rounds: given.answer_rounds,
    at: given.at,
  };
  return [`x_prepared: ${spacedJson(prepared)}`, `x_agreed: ${spacedJson(agreed)}`];
}

/** The old note word for word, then the markers. A note that has them already is returned as it is. */
export function appendMarkers(note: string, markers: readonly string[]): string {
  const added = markers.join("\n");
  if (note.includes(added)) return note;
  return note === "" || note.endsWith("\n") ? note + added : `${note}\n${added}`;
}

export function markerChanges(record: Escalation, { markers }: Ruling, now: number): Partial<Escalation> {
  const triage_note = appendMarkers(record.triage_note, markers);
  if (triage_note === record.triage_note) return {};
  return { triage_note, triaged_by: record.triaged_by ?? PREPARER, triaged_at: formatTimestamp(now) };
}

/** The title of the last ruling that was put on a reconciliation record as an amendment. */
export function lastRulingOn({ amendments }: Escalation): string | undefined {
  return amendments.map(({ summary }) => String(summary)).findLast((title) => title.startsWith(RULING_TITLE));
}

export function choicesOf({ kind, label, text, choices }: Ruling): Choice[] {
  return kind === "option" ? (choices ?? [{ label, text }]) : [];
}

export function resolutionOf(ruling: Ruling): string {
  const { kind, text, note } = ruling;
  if (kind === "dismiss") return note === "" ? "Dismissed without an answer." : `Dismissed: ${note}`;
  return kind === "option" ? choicesText(choicesOf(ruling), note) : text;
}

/** `interactive` is the name by which audits know a person. */
export function resolverOf({ kind }: Ruling): string {
  return kind === "carve_out" ? PREPARER : "interactive";
}

/** What the record is closed with. */
export function closeOf(ruling: Ruling): Close {
  return {
    escalation_id: ruling.subject.escalation_id ?? "",
    resolution: resolutionOf(ruling),
    action: ruling.action ?? "resume",
    resolved_by: resolverOf(ruling),
    resolution_turns: ruling.turns,
    resolution_class: "actionable",
    ...(ruling.kind !== "carve_out" && { ruled_by_human: true }),
  };
}

/** What the decision is closed with. */
export function evidenceOf(ruling: Ruling): string {
  if (ruling.kind === "carve_out") return ruling.rationale;
  return `${OPERATOR_EVIDENCE} at ${ruling.answered_at}.\n\n${resolutionOf(ruling)}`;
}

/** How a decision was closed, if it was by anything but this ruling. */
export function otherClose({ id, state, closing_evidence }: Decision, ruling: Ruling): string | undefined {
  if (state === "open" || closing_evidence === evidenceOf(ruling)) return undefined;
  return `decision ${id} was already ${state}: ${closing_evidence || "no evidence was given"}`;
}

/** The answer in a decision's evidence. Undefined if an agent closed it on its own. */
export function answerIn(evidence: string): string | undefined {
  return evidence.startsWith(OPERATOR_EVIDENCE) ? evidence.replace(/^.*\n\n/, "") : undefined;
}

/** The state that the item's decision ends in. */
export function closingState({ kind }: Ruling): "answered" | "dropped" {
  return kind === "dismiss" ? "dropped" : "answered";
}

/** A parked record still waits for an answer, so its decision must stay open for that one. */
export function leavesOpen({ action, subject }: Ruling): boolean {
  return action === "park" && subject.escalation_id !== null && !subject.reconciliation;
}

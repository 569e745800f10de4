// A ruling is an answer made complete, so that carrying it out needs nothing from the brief.
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Item } from "../model.ts";
import { markerLines } from "./markers.ts";
import type { Answer } from "./model.ts";

const UNLABELLED = { text: "(free text)", dismiss: "(dismissed)" } as const;

export interface Circumstances {
  sittingId: string;
  turns: number;
  now: number;
  /** For an answer that names no action, and whose option names none. */
  action: AnswerAction | undefined;
}

/** The answer's label must be one of the item's. */
export function ruleOn(item: Item, answer: Answer, { sittingId, turns, now, action }: Circumstances): Ruling {
  const { kind, note } = answer;
  const option = kind === "option" ? item.options.find(({ label }) => label === answer.label) : undefined;
  const label = option?.label ?? "";
  const at = formatTimestamp(now);
  const lean = item.preparation?.recommendation;
  const given = { answer: kind === "option" ? label : UNLABELLED[kind], answer_rounds: turns, at };
  return {
    kind,
    label,
    text: option?.text ?? (kind === "text" ? note : ""),
    note: kind === "text" ? "" : note,
    action: answer.action ?? option?.action ?? (kind === "dismiss" ? "close_only" : action) ?? null,
    answered_at: at,
    turns,
    markers: markerLines(item.preparation, sittingId, given),
    rationale: lean && "option" in lean && lean.option.trim() === label ? lean.evidence_chain : "",
    subject: subjectOf(item),
    applied_at: null,
  };
}

/** The close of an item that passed all six gates. */
export function carveOut(item: Item, now: number): Ruling {
  const evidence = (gate: number): string => item.gates[gate - 1]?.evidence ?? "";
  return {
    kind: "carve_out",
    label: "",
    text: `The operator had already ruled on this.\n\nRuling: ${evidence(1)}\n\nCarried out: ${evidence(3)}`,
    note: "",
    action: "resume",
    answered_at: formatTimestamp(now),
    turns: 1,
    markers: [],
    rationale: item.gates
      .map((gate) => `gate ${gate.number} ${gate.name}: held\n${gate.evidence}`)
      .join("\n\n"),
    subject: subjectOf(item),
    applied_at: null,
  };
}

function subjectOf(item: Item): Ruling["subject"] {
  const ruled = item.probes.find(({ probe }) => probe === "task_ruling");
  return {
    question: item.question,
    severity: item.severity,
    project: item.decisionProject ?? item.project,
    project_root: item.projectRoot,
    queue_dir: item.queueDir,
    escalation_id: item.escalationId,
    decision_id: item.decisionId,
    task_id: item.taskId,
    revision: item.revision,
    members: [...item.members],
    reconciliation: item.reconciliation,
    plain: item.plain,
    earlier_ruling: ruled?.result === "unavailable" ? "" : (ruled?.evidence ?? ""),
  };
}

/** Whether an answer only says again what a ruling says. */
export function repeats(answer: Answer, ruling: Ruling): boolean {
  return (
    answer.kind === ruling.kind &&
    (answer.kind !== "option" || answer.label === ruling.label) &&
    answer.note === (ruling.kind === "text" ? ruling.text : ruling.note) &&
    (answer.action === undefined || answer.action === (ruling.action ?? "resume"))
  );
}

/** A parked record still waits for an answer, so its decision must stay open for that one. */
export function leavesOpen({ action, subject }: Ruling): boolean {
  return action === "park" && subject.escalation_id !== null && !subject.reconciliation;
}

/** The state that the item's decision ends in. */
export function closingState({ kind }: Ruling): "answered" | "dropped" {
  return kind === "dismiss" ? "dropped" : "answered";
}

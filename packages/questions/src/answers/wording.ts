// The texts that a ruling leaves in the stores. A retry knows its own work by them.
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import type { AnswerResult } from "./model.ts";

const OPERATOR_EVIDENCE = "The operator answered in a sitting";

/** All that a waiting agent needs in order to act: the label, the option's text and the note. */
export function resolutionOf({ kind, label, text, note }: Ruling): string {
  if (kind === "dismiss") return note === "" ? "Dismissed without an answer." : `Dismissed: ${note}`;
  if (kind !== "option") return text;
  // Agents often put the label in the option's text themselves.
  const isLabelled = [": ", ") ", ". "].some((mark) => text.startsWith(label + mark));
  return `${isLabelled ? "" : `${label}: `}${text}${note === "" ? "" : `\n\nNote: ${note}`}`;
}

/** `interactive` is the name by which audits know a person. */
export function resolverOf({ kind }: Ruling): string {
  return kind === "carve_out" ? "sitting-preparer" : "interactive";
}

/** What the decision is closed with. */
export function evidenceOf(ruling: Ruling): string {
  if (ruling.kind === "carve_out") return ruling.rationale;
  return `${OPERATOR_EVIDENCE} at ${ruling.answered_at}.\n\n${resolutionOf(ruling)}`;
}

/** Whether a decision was closed on the operator's word, rather than by an agent on its own. */
export function isOperatorEvidence(evidence: string): boolean {
  return evidence.startsWith(OPERATOR_EVIDENCE);
}

/** All else that a person should hear of a result. */
export function remarksOn({ status, notices, twins }: AnswerResult): string[] {
  return [
    ...notices,
    ...(twins.length === 0 ? [] : [`Still pending, on the same subject: ${twins.join(", ")}`]),
    ...(status === "failed" ? ["Your answer is on record, and `prepare-sitting apply` will finish it."] : []),
  ];
}

/** A resolution for a list, where the blank line before its note would be lost. */
export function inOneBreath(resolution: string): string {
  return resolution.replace("\n\nNote: ", " · Note: ");
}

// What can be ruled out from a proposal's own words, before git is asked.
import type { JsonObject } from "@watchbill/shared/json";
import { ellipsize } from "@watchbill/shared/text";
import { findStopPhrase, withoutCapturedOutput } from "./stop-phrases.ts";

const RED_MAIN_CLASS = "post_merge_red_main";
const RED_MAIN_REASON = "Post-merge unscoped type-check failed";
const CLASSES: readonly unknown[] = [RED_MAIN_CLASS, "agent_failure", "review_issues", "merge_verify_red"];
const CATEGORIES = ["task_failure", "review_issues"];

export interface Candidate {
  proposal: JsonObject;
  /** The task's description, where there is a task. */
  description: string;
}

/** Why a person must handle this proposal, or undefined if nothing in it says so. */
export function whyIneligible(candidate: Candidate, category: string | undefined): string | undefined {
  const { block_class: blockClass, block_reason: blockReason, risk_label: risk } = candidate.proposal;
  const hasClass = CLASSES.includes(blockClass);
  const readsAsRedMain = typeof blockReason === "string" && blockReason.startsWith(RED_MAIN_REASON);
  if (hasClass ? blockClass === RED_MAIN_CLASS : readsAsRedMain) {
    return "a post-merge red-main block is never fixed unattended";
  }
  const stop = stopInstruction(candidate);
  if (stop !== undefined) return stop;
  if (risk !== "low") return `risk_label is ${quote(risk)}, not "low"`;
  if (!hasClass && "status" in candidate.proposal) {
    return `the proposal is a failure entry, with status ${quote(candidate.proposal.status)}`;
  }
  if (category !== undefined && !CATEGORIES.includes(category)) {
    return `category ${quote(category)} is neither ${CATEGORIES.join(" nor ")}`;
  }
  return undefined;
}

function stopInstruction({ proposal, description }: Candidate): string | undefined {
  const texts = { proposal_text: proposal.proposal_text, block_reason: proposal.block_reason, description };
  for (const [field, value] of Object.entries(texts)) {
    const text = value ?? "";
    if (typeof text !== "string") return `${field} is not text, so it cannot be searched for stop phrases`;
    const phrase = findStopPhrase(field === "block_reason" ? withoutCapturedOutput(text) : text);
    if (phrase !== undefined) return `explicit stop instruction present in ${field}: "${phrase}"`;
  }
  return undefined;
}

function quote(value: unknown): string {
  return ellipsize(JSON.stringify(value) ?? "missing", 60);
}

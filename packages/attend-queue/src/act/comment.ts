import { floorOf } from "@watchbill/github/binding";
import { hasName, type Issue } from "@watchbill/github/shapes";
import { classLabel, isClassLabel } from "../labels.ts";
import { checkLength, disclaimer, type Escalation, PAUSE_NOTE, receipt } from "../markers.ts";
import { type Decision, keyOf } from "./decision.ts";

/** The comment that records a decision. `labels` are those that the item is about to have. */
export function composeComment(
  decision: Decision,
  issue: Issue,
  labels: readonly string[],
  escalation: Escalation | undefined,
): string {
  const floor = decision.outcome === "close" ? undefined : floorOf(labels);
  const paragraphs = [
    !decision.operatorWords && disclaimer("triage"),
    heading(decision, issue, floor !== undefined),
    decision.text,
    classNote(decision, issue),
    floor && `Workers cannot take an item with \`${floor}\`, so it stays with a person.`,
    escalation && `In reply to ${escalation.comment.html_url}`,
    receipt(decision.verb, keyOf(decision)),
  ];
  return checkLength(paragraphs.filter(Boolean).join("\n\n"));
}

function heading({ verb, outcome }: Decision, issue: Issue, floored: boolean): string {
  if (verb === "answer") return "**Answer**";
  if (verb === "ratify") return "**Ratified**";
  if (verb === "decline") return outcome === "close" ? "**Declined and closed**" : "**Declined**";
  if (outcome === "needs-info") return `${PAUSE_NOTE}${issue.user?.login ?? "ghost"}**`;
  if (outcome === "close") return "**Triaged: closed**";
  return outcome === "ready" && !floored ? "**Triaged: ready for an agent**" : "**Triaged: for a person**";
}

function classNote({ workClass }: Decision, issue: Issue): string | undefined {
  if (workClass === undefined) return undefined;
  const label = classLabel(workClass);
  const replaced = issue.labels.filter((old) => isClassLabel(old) && !hasName([label], old));
  return replaced.length === 0
    ? `Classified as \`${label}\`.`
    : `Reclassified from \`${replaced.join("`, `")}\` to \`${label}\`.`;
}

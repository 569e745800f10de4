import { hasName } from "@watchbill/shared/github/shapes";
import { ellipsize } from "@watchbill/shared/text";
import type { Facts, Remark } from "../issue.ts";
import type { Scope } from "./scope.ts";

const REMARKS_SHOWN = 5;
const EXCERPT_LENGTH = 1000;

/** A row that no rule can settle, with the evidence for whoever does. */
export type Question =
  | { row: "assignee"; remarks: readonly Remark[]; earlier_remarks: number }
  | { row: "scope"; scope: string | null; title: string; spec: string };

export function questionsAbout(facts: Facts, scope: Scope): Question[] {
  const questions: Question[] = [];
  // Being assigned only says who answers its questions. Their own words may say that they work on it.
  const own = (facts.remarks ?? []).filter(({ author }) => hasName(facts.assignees, author));
  if (own.length > 0) {
    const remarks = own
      .slice(-REMARKS_SHOWN)
      .map((remark) => ({ ...remark, text: ellipsize(remark.text, EXCERPT_LENGTH) }));
    questions.push({ row: "assignee", remarks, earlier_remarks: own.length - remarks.length });
  }
  if (scope.kind === "judged") {
    const spec = ellipsize(facts.spec ?? "", EXCERPT_LENGTH);
    questions.push({ row: "scope", scope: scope.words ?? null, title: facts.title, spec });
  }
  return questions;
}

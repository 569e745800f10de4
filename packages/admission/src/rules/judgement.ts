import { hasName } from "@watchbill/github/shapes";
import { ellipsize } from "@watchbill/shared/text";
import type { Facts, Remark } from "../issue.ts";
import { referencesIn, unidentifiedIn } from "./pull-requests.ts";
import type { Scope } from "./scope.ts";

const REMARKS_SHOWN = 5;
const REFERENCES_SHOWN = 20;
const EXCERPT_LENGTH = 1000;

interface Excerpts {
  remarks: readonly Remark[];
  earlier_remarks: number;
}

/** A row that no rule can settle, with the evidence for whoever does. */
export type Question =
  | ({ row: "pull-request"; references: readonly string[] } & Excerpts)
  | ({ row: "assignee" } & Excerpts)
  | { row: "scope"; scope: string | null; title: string; spec: string };

export function questionsAbout(facts: Facts, scope: Scope): Question[] {
  const questions: Question[] = [];
  const { remarks = [] } = facts;
  const unknown = new Set(unidentifiedIn(facts));
  if (unknown.size > 0) {
    const naming = remarks.filter(({ text }) => referencesIn(text).some((found) => unknown.has(found)));
    questions.push({
      row: "pull-request",
      references: [...unknown].slice(-REFERENCES_SHOWN),
      ...excerpts(naming),
    });
  }
  // Being assigned only says who answers its questions. Their own words may say that they work on it.
  const own = remarks.filter(({ author }) => hasName(facts.assignees, author));
  if (own.length > 0) questions.push({ row: "assignee", ...excerpts(own) });
  if (scope.kind === "judged") {
    const spec = ellipsize(facts.spec ?? "", EXCERPT_LENGTH);
    questions.push({ row: "scope", scope: scope.words ?? null, title: facts.title, spec });
  }
  return questions;
}

function excerpts(all: readonly Remark[]): Excerpts {
  const remarks = all
    .slice(-REMARKS_SHOWN)
    .map((remark) => ({ ...remark, text: ellipsize(remark.text, EXCERPT_LENGTH) }));
  return { remarks, earlier_remarks: all.length - remarks.length };
}

import { namingPath } from "@watchbill/shared/errors";
import { ANSWER_ACTIONS, type AnswerAction, type Standing } from "@watchbill/shared/schemas/preparation";
import { counted, ellipsize, firstCodePoints, oneLine, plainText } from "@watchbill/shared/text";
import { type AnswerResult, succeeded } from "../answers/model.ts";
import { remarksOn } from "../answers/wording.ts";
import type { DoneItem, Item, Sitting, StandingItem } from "../model.ts";
import { amendedSincePrepared, describeCluster } from "../rules/context.ts";
import { describeRelease } from "../rules/standing.ts";
import type { QuestionView, RowView, SendResult, SittingView } from "./view.ts";

/** A record may hold megabytes. These are in code points. */
const LONGEST = { line: 2000, row: 300, passage: 20_000 };

const EFFECTS: Readonly<Record<AnswerAction, string>> = {
  resume: "it carries on with your answer",
  restart: "its run is stopped and it starts again",
  park: "its run is stopped and it stays blocked",
  abandon: "it is cancelled",
  close_only: "it is left as it is",
};

const STANDING: Readonly<Record<Standing["kind"], string>> = {
  pin: "Pinned by",
  hold: "On hold for",
  leo_owned: "Kept by",
  owned: "Owned by",
};

export function presentView(sitting: Sitting): SittingView {
  return {
    questions: sitting.numbered.map((item) => questionView(item, sitting.generatedAt)),
    standing: sitting.standing.map(standingRow),
    done: sitting.done.map(doneRow),
    shortfalls: sitting.shortfalls.map(({ path, reason }) => line(namingPath(path, reason))),
    actions: ANSWER_ACTIONS.map((name) => ({ name, effect: EFFECTS[name] })),
  };
}

export function sendResultOf(result: AnswerResult): SendResult {
  return {
    applied: succeeded(result),
    message: passage(result.message).replace(/\n+/g, "\n"),
    remarks: remarksOn(result).map(line),
  };
}

function questionView(item: Item, now: number): QuestionView {
  const question = line(item.question);
  // A question too long for a heading is given in full where a summary would be.
  const summary = line(item.summary) === question && !question.endsWith("…") ? "" : passage(item.summary);
  return {
    number: item.number,
    shown: item.shown,
    id: line(item.id),
    project: line(item.project),
    task: line(item.taskId ?? ""),
    severity: ellipsize(line(item.severity), 24),
    filedAt: item.age > 0 ? now - item.age : undefined,
    question,
    summary,
    detail: passage(item.detail),
    cautions: cautionsOf(item).map(line),
    options: item.options.map(({ label, text, ramification, action }) => ({
      label: line(label),
      text: line(text),
      ramification: passage(ramification),
      needsAction: item.needsAction && action === undefined,
    })),
    recommendation: recommendationOf(item),
    onApply: passage(item.preparation?.on_apply ?? ""),
    ownWordsNeedAction: item.needsAction,
  };
}

function recommendationOf({ preparation }: Item): QuestionView["recommendation"] {
  const lean = preparation?.recommendation;
  if (lean === undefined) return undefined;
  if ("no_lean" in lean) return { evidence: passage(lean.no_lean) };
  return { label: line(lean.option), evidence: passage(lean.evidence_chain) };
}

function cautionsOf(item: Item): string[] {
  const { answer, hold, preparation, ruledMembers } = item;
  const cluster = describeCluster(item);
  const ruling = preparation?.gate_facts.ruling;
  return [
    answer && "An earlier answer is on record, and `prepare-sitting apply` would carry it out.",
    amendedSincePrepared(item) !== "" && "It was amended after these options were prepared.",
    cluster !== "" && `This is a ${cluster}. Answering a cluster closes its members.`,
    hold && `Just released: ${hold.release?.observed}`,
    ruling?.held && `This may be settled already: ${ruling.evidence}`,
    ...ruledMembers.map(({ id, resolution }) => `Its member ${id} was closed: ${resolution}`),
  ].filter((caution) => typeof caution === "string");
}

function standingRow({ number, id, question, hold: { standing } }: StandingItem): RowView {
  const remark = `${STANDING[standing.kind]} ${standing.owner}, until ${describeRelease(standing)}`;
  return row(number, id, question, remark);
}

function doneRow({ number, id, title, answer }: DoneItem): RowView {
  return row(number, id, title, answer || "Closed elsewhere");
}

function row(number: number, id: string, text: string, remark: string): RowView {
  return { number, id: line(id), text: ellipsize(line(text), LONGEST.row), remark: line(remark) };
}

function line(text: string): string {
  return oneLine(ellipsize(text, LONGEST.line));
}

function passage(text: string): string {
  const kept = firstCodePoints(text, LONGEST.passage);
  const cut =
    kept === text ? "" : `\n[${counted(text.length - kept.length, "more character")} in the record]`;
  return plainText(kept).trim() + cut;
}

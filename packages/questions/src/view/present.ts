import { resolutionInOneLine } from "@watchbill/escalations/wording";
import { docketFragment } from "@watchbill/shared/docket-link";
import { namingPath } from "@watchbill/shared/errors";
import {
  ANSWER_ACTIONS,
  type AnswerAction,
  type ItemKey,
  itemKeySchema,
  type Standing,
} from "@watchbill/shared/schemas/preparation";
import { counted, ellipsize, firstCodePoints, oneLine, plainText } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import type { AnswerResult } from "../answers/model.ts";
import { remarksOn, succeeded } from "../answers/write.ts";
import type { DoneItem, Item, Sitting, StandingItem, UndoneAnswer } from "../model.ts";
import {
  amendedSincePrepared,
  describeCluster,
  describeMembers,
  detailBelowHeading,
  MEMBERS_LEAD,
} from "../rules/context.ts";
import { describeRelease } from "../rules/standing.ts";
import type { Aside, QuestionView, RowView, SendResult, SittingView } from "./view.ts";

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

const REWORDED = { amendment: "Changed. First asked as:", preparation: "Reworded. First asked as:" };

/** With the time of filing, since a queue that was emptied by hand issues its ids again. */
export function viewKey(key: readonly string[], filed?: number): string {
  return JSON.stringify([key, filed]);
}

export function itemKeyOf(key: string): ItemKey {
  return validate(itemKeySchema, JSON.parse(key)[0], "The question's key");
}

export function presentView(sitting: Sitting): SittingView {
  // A record with no time is given a new one at each read. One that has an asker always has its own.
  const keyOf = ({ key, asker, filedAt }: Item): string => viewKey(key, asker && filedAt);
  const keys = new Map(sitting.numbered.map((item) => [item.number, keyOf(item)]));
  return {
    questions: sitting.numbered.map((item) => questionView(item, keys)),
    // An asker that waits is about to collect its answer.
    undone: sitting.undone.filter(({ asker }) => !asker.isWaiting).map(undoneRow),
    standing: sitting.standing.map(standingRow),
    done: sitting.done.map(doneRow),
    shortfalls: sitting.shortfalls.map(({ path, reason }) => line(namingPath(path, reason))),
    actions: ANSWER_ACTIONS.map((name) => ({ name, effect: EFFECTS[name] })),
  };
}

export function sendResultOf(result: AnswerResult): SendResult {
  return {
    applied: succeeded(result),
    message: passage(resolutionInOneLine(result.message)),
    remarks: remarksOn(result).map(line),
  };
}

function questionView(item: Item, keys: ReadonlyMap<number, string>): QuestionView {
  const { asker, reworded, prompt } = item;
  return {
    key: keys.get(item.number) ?? "",
    fragment: docketFragment(item.key),
    number: item.number,
    shown: item.shown,
    id: line(item.id),
    project: line(item.project),
    task: line(item.taskId ?? ""),
    badge: prompt ?? ellipsize(line(item.severity), 24),
    filedAt: item.age > 0 ? item.filedAt : undefined,
    asker: asker && { description: line(asker.description), isWaiting: asker.isWaiting },
    question: oneLine(passage(item.question)),
    reworded: reworded && { lead: REWORDED[reworded.by], text: passage(reworded.from) },
    detail: detailOf(item),
    isPrompt: prompt !== undefined,
    options: item.options.map(({ label, text, ramification, action }) => ({
      label: line(label),
      text: oneLine(passage(text)),
      ramification: passage(ramification),
      recommended: recommendersOf(label, item),
      needsAction: item.needsAction && action === undefined,
    })),
    multi: item.multi,
    cautions: cautionsOf(item).map(line),
    asides: asidesOf(item),
    sameAs: item.sameAs.flatMap((number) => keys.get(number) ?? []),
    ownWordsNeedAction: item.needsAction,
  };
}

function detailOf(item: Item): string {
  return item.prompt ? plainText(item.detail) : passage(detailBelowHeading(item));
}

function recommendersOf(label: string, { preparation, askerRecommends }: Item): string {
  const lean = preparation?.recommendation;
  if (lean && "option" in lean && lean.option.trim() === label) return "Recommended";
  return askerRecommends === label ? "The asker recommends this" : "";
}

function asidesOf({ preparation, earlier, openMembers }: Item): Aside[] {
  const lean = preparation?.recommendation;
  const asides: (Aside | undefined)[] = [
    { lead: MEMBERS_LEAD, text: describeMembers(openMembers) },
    lean &&
      ("no_lean" in lean
        ? { lead: "No recommendation:", text: lean.no_lean }
        : { lead: `Why ${lean.option}:`, text: lean.evidence_chain }),
    { lead: "Then:", text: preparation?.on_apply ?? "" },
    earlier && {
      lead: `Answered before, on ${earlier.answeredAt.slice(0, 10)}:`,
      text: `${resolutionInOneLine(earlier.resolution)} (to “${earlier.question}”)`,
    },
  ];
  return asides.flatMap((aside) =>
    aside?.text ? { lead: line(aside.lead), text: passage(aside.text) } : [],
  );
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

function undoneRow(item: UndoneAnswer): RowView {
  const { question, project, resolution, asker } = item;
  return row(
    item,
    question,
    `${resolutionInOneLine(resolution)} · ${project} · asked by ${asker.description}`,
  );
}

function standingRow(item: StandingItem): RowView {
  const { standing } = item.hold;
  const remark = `${STANDING[standing.kind]} ${standing.owner}, until ${describeRelease(standing)}`;
  return row(item, item.question, remark);
}

function doneRow(item: DoneItem): RowView {
  return row(item, item.title, resolutionInOneLine(item.answer) || "Closed elsewhere");
}

function row({ key, number, id }: DoneItem | UndoneAnswer | Item, text: string, remark: string): RowView {
  return { key: viewKey(key), number, text: ellipsize(line(text || id), LONGEST.row), remark: line(remark) };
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

// What an agent is told of its question.
import { type ResolverTier, resolverTier } from "@watchbill/shared/resolvers";
import type { Choice, StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { describeAsker } from "@watchbill/shared/session/asker";
import { ellipsize, oneLine, plainText } from "@watchbill/shared/text";
import { AMENDED, choicesText, wordingOf } from "../wording.ts";
import type { FiledQuestion } from "./find.ts";
import type { Answered } from "./read-answers.ts";

export type Reply = {
  id: string;
  status: string;
  /** The wording that was answered, which may not be the asker's own. */
  question: string;
  resolution: string | null;
  choices: Choice[];
  note: string;
  /** What an amendment or a cluster added, beyond `question` and the asker's own detail. */
  added_detail?: string;
  /** The options that the person saw, if they were not the asker's and the answer chose none. */
  shown_options?: Choice[];
  /** Why the answer may not be the caller's to act on. */
  notice?: string;
};

/** Those that close records with nobody watching. Any other name may be a person's. */
const PROGRAMS: readonly ResolverTier[] = ["auto-watcher", "steward", "reaper-sweep"];

export function replyOf(question: FiledQuestion & Partial<Answered>): Reply {
  const { record, answer } = question;
  return {
    id: record.id,
    status: record.status,
    question: answer?.wording.question ?? record.summary,
    // A parked record has a resolution too, but no answer.
    resolution: answer === undefined ? null : record.resolution,
    choices: answer?.choices ?? [],
    note: answer?.note ?? "",
    added_detail: answer && addedDetail(record, answer),
    shown_options: answer?.choices.length === 0 ? otherOptions(record, answer) : undefined,
    notice: noticeOf(question),
  };
}

function addedDetail({ detail: own }: Escalation, { wording }: StoredAnswer): string | undefined {
  const { question, detail } = wording;
  const added = (detail.endsWith(own) ? detail.slice(0, detail.length - own.length) : detail).trim();
  return added === "" || added === `${AMENDED}${question}` ? undefined : added;
}

/** Free text such as "the first one" means nothing without them. */
function otherOptions({ summary, options }: Escalation, { wording }: StoredAnswer): Choice[] | undefined {
  const own = wordingOf({ record: { summary, options } }).options;
  return choicesText(own, "") === choicesText(wording.options, "") ? undefined : wording.options;
}

/** Whether the answer went to someone else while its asker was away. */
export function wasTaken({ ask }: FiledQuestion): boolean {
  return (ask?.collected?.as ?? "asker") !== "asker";
}

export function noticeOf(question: FiledQuestion & Partial<Answered>): string | undefined {
  return [ownershipNotice(question), rulerNotice(question)].filter(Boolean).join(" ") || undefined;
}

function rulerNotice({ record, answer }: FiledQuestion & Partial<Answered>): string | undefined {
  const by = answer?.answered_by ?? "";
  const isAutomatic = record.status === "resolved" && PROGRAMS.includes(resolverTier(by));
  return isAutomatic
    ? `No person gave this answer. It is the ruling of ${ellipsize(oneLine(by), 60)}.`
    : undefined;
}

function ownershipNotice(question: FiledQuestion): string | undefined {
  const { ask, isOwn } = question;
  if (ask === undefined) return undefined;
  if (!isOwn)
    return `Someone else asked this (${ellipsize(describeAsker(ask.asker), 60)}), so the answer is not yours.`;
  if (!wasTaken(question)) {
    const isRepeat = ask.collected !== null && !ask.keyed && question.record.status === "resolved";
    return isRepeat ? "You have been given this answer before. Act on it only once." : undefined;
  }
  const fate =
    ask.collected?.as === "watcher" ? "The watcher took this answer" : "This answer was marked done";
  return `${fate} while you were away. Do not act on it.`;
}

/** Each line of a record's text is indented, so none can pass for a heading or a label. */
export function answerLines(answered: Answered): string[] {
  const { id, status, resolved_by, summary, resolution } = answered.record;
  const { question, options } = answered.answer.wording;
  const { notice, added_detail } = replyOf(answered);
  const labelled = (label: string, text: string): string[] =>
    plainText(text)
      .split("\n")
      .map((line, index) => `  ${(index === 0 ? label : "").padEnd(10)}${line}`.trimEnd());
  return [
    oneLine(`${id} ${status}${resolved_by ? ` by ${resolved_by}` : ""}`),
    ...(notice === undefined ? [] : labelled("Notice:", notice)),
    ...(question === summary
      ? labelled("Question:", question)
      : [
          ...labelled("Asked as:", summary),
          ...labelled("Question:", `${question}\n(The answer is to this wording.)`),
        ]),
    ...(added_detail === undefined ? [] : labelled("Detail:", added_detail)),
    ...options.flatMap(({ text }) => labelled("Option:", text)),
    ...labelled("Answer:", resolution || "(none given)"),
  ];
}

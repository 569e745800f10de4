// What a question says now, and how a choice among its options reads. Every surface, push and reply takes
// these from here, so they agree on the digest.

import { sha256 } from "@watchbill/shared/digest";
import type { Choice, StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { ACTIONS, type Action, type Escalation } from "@watchbill/shared/schemas/escalation";
import { NO_RAMIFICATION, type Preparation } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";

export interface Option {
  label: string;
  text: string;
  /** Empty unless the question was prepared. */
  ramification: string;
  action?: Action;
}

export interface Amendment {
  /** The new question, or empty if it gives none. */
  summary: string;
  /** All that it says. */
  text: string;
  options: string[];
  at: number | undefined;
}

/** All text here was written by agents and is raw: whoever shows it makes it safe for that medium. */
export interface Wording {
  /** The newest of the asker's own words, an amendment's and a preparer's. */
  question: string;
  /** Set when `question` is not the asker's own, which a surface must then show too. */
  reworded?: { by: "amendment" | "preparation"; from: string };
  /** The amendments, newest first, and then the asker's own detail. */
  detail: string;
  options: Option[];
  /** Newest first. */
  amendments: Amendment[];
  /** Changes whenever an answer could come to mean something else, or to close more records. */
  digest: string;
}

export type WordedRecord = Pick<Escalation, "summary" | "options"> &
  Partial<Pick<Escalation, "detail" | "amendments" | "members">>;

export interface WordingSource {
  record?: WordedRecord;
  /** A decision that is asked in its own right. `record` is then the one that it is linked to, if any. */
  decision?: Pick<Decision, "text" | "options">;
  preparation?: Preparation;
  /** What an answer closes too, at any depth. Default: the record's own members. */
  members?: readonly string[];
  /** Where to find them. A person is shown their questions too, so rewording one changes the digest. */
  index?: { find: (id: string) => WordedRecord | undefined };
}

/** Opens the summary of an amendment that carries an answer to a reconciliation record. */
export const RULING_TITLE = "The operator's ruling of";

/** Opens each amendment in a wording's detail. */
export const AMENDED = "Amended: ";

/** Comes between the chosen options and the note in a resolution. */
export const NOTE = "\n\nNote: ";

const ACTION_TAG = /[[(]action[:=] ?(\w+)[\])]$/;

export function wordingOf({ record, decision, preparation, members, index }: WordingSource): Wording {
  const asked = decision?.text ?? record?.summary ?? "";
  const amendments = amendmentsOf(record);
  const amended = amendmentsSince(preparation, amendments).find(({ summary }) => summary !== "");
  const question = amended?.summary ?? preparation?.question ?? asked;
  const detail = [...amendments.map(({ text }) => AMENDED + text), record?.detail]
    .filter(isText)
    .join("\n\n");
  // A preparation that only records a standing has no options of its own.
  const options = (
    preparation?.options.length
      ? preparation.options.map((option) => ({
          ...option,
          label: option.label.trim(),
          ramification: option.ramification === NO_RAMIFICATION ? "" : option.ramification,
        }))
      : labelOptions(decision?.options ?? record?.options ?? [], amendments)
  ).map(readActionTag);
  const choices = options.map(({ label, text, ramification, action }) => [label, text, ramification, action]);
  const closes = (members ?? record?.members ?? []).map((id) => {
    const reworded = amendmentsOf(index?.find(id)).find(({ summary }) => summary !== "");
    return reworded ? [id, reworded.summary] : id;
  });
  return {
    question,
    reworded: question === asked ? undefined : { by: amended ? "amendment" : "preparation", from: asked },
    detail,
    options,
    amendments,
    digest: sha256(JSON.stringify([question, asked, detail, choices, closes]), 16),
  };
}

/** The amendments that the preparer may not have read. Without a preparation, all of them. */
export function amendmentsSince(preparation: Preparation | undefined, amendments: Amendment[]): Amendment[] {
  const preparedAt = parseTimestamp(preparation?.prepared_at) ?? 0;
  return amendments.filter(({ at = preparedAt }) => at >= preparedAt);
}

function amendmentsOf(record: WordedRecord | undefined): Amendment[] {
  return (record?.amendments ?? []).toReversed().flatMap((stored) => {
    const summary = isText(stored.summary) ? stored.summary : "";
    const options = [stored.options].flat().filter(isText);
    const offers = options.length > 0 && `Offers: ${options.join("; ")}`;
    const text = [summary, stored.detail, offers].filter(isText).join("\n");
    if (text === "" || summary.replace(/^Part \d+ of \d+: /, "").startsWith(RULING_TITLE)) return [];
    return { summary: summary.trim(), text, options, at: parseTimestamp(stored.timestamp) };
  });
}

/** Labels run from A to Z, then from 27. Amended options go last, so that no label changes its meaning. */
export function labelOptions(filed: readonly string[], amendments: readonly Amendment[] = []): Option[] {
  const offered = amendments.find(({ options }) => options.length > 0)?.options ?? [];
  return [...filed, ...offered.filter((option) => !filed.includes(option))].map((text, index) => ({
    label: index < 26 ? String.fromCharCode(65 + index) : `${index + 1}`,
    text,
    ramification: "",
  }));
}

/** The option that a typed label means. Case counts only where two labels differ in nothing else. */
export function findOption(options: readonly Option[], label: string): Option | undefined {
  const alike = options.filter((option) => option.label.toLowerCase() === label.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((option) => option.label === label);
}

/** The present label of the asker's choice. It goes by text, since a preparer may have moved the options. */
export function recommendedLabel(
  index: number | null | undefined,
  record: Escalation | undefined,
  options: readonly Option[],
): string | undefined {
  if (typeof index !== "number") return undefined;
  const recommended = wordingOf({ record }).options[index];
  return options.find(({ text }) => text === recommended?.text)?.label;
}

export function storedWording({ question, detail, options, digest }: Wording): StoredAnswer["wording"] {
  return { question, detail, options: options.map(({ label, text }) => ({ label, text })), digest };
}

/** All that an agent needs in order to act on chosen options, as one text. */
export function choicesText(choices: readonly Choice[], note: string): string {
  // Agents often put the label in the option's text themselves.
  const lines = choices.map(({ label, text }) =>
    [": ", ") ", ". "].some((mark) => text.startsWith(label + mark)) ? text : `${label}: ${text}`,
  );
  return lines.join("\n") + (note === "" ? "" : NOTE + note);
}

/** For a list, where line breaks would be lost. */
export function resolutionInOneLine(resolution: string): string {
  return resolution.replace(NOTE, " · Note: ").replace(/\n(?=\w+: )/g, " · ");
}

export function asAction(word: string | undefined): Action | undefined {
  return ACTIONS.find((action) => action === word);
}

/** An option names its action by ending in `[action: restart]`. */
function readActionTag(option: Option): Option {
  const tag = ACTION_TAG.exec(option.text.trimEnd());
  const action = asAction(tag?.[1]);
  if (tag === null || action === undefined) return option;
  return { ...option, text: option.text.slice(0, tag.index).trimEnd(), action: option.action ?? action };
}

/** The stored form of a prepared option. Other readers of the store would refuse an `action` key. */
export function withActionTag({ action, ...option }: Option): Option {
  return action === undefined ? option : { ...option, text: `${option.text} [action: ${action}]` };
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

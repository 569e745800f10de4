import { asAction } from "@watchbill/escalations/wording";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import type { Answer } from "./model.ts";

/** An answer beside the words that it was given in, for quoting when we ask back. */
export interface Attempt {
  item: string;
  option: string;
  /** Undefined where `item` is no number. */
  answer: Answer | undefined;
}

/** `N=LABEL`, `N=LABEL:note`, `N=:free text` or `N=dismiss:reason`. `/action` may follow the label. */
export function parseToken(token: string): Attempt {
  const [number, rest] = splitAt(token, "=");
  const [choice, note] = splitAt(rest, ":");
  const item = number.trim();
  const option = choice.trim();
  if (!/^\d{1,15}$/.test(item)) return { item, option, answer: undefined };
  const action = option.includes("/") ? asAction(option.slice(option.lastIndexOf("/") + 1)) : undefined;
  const label = action === undefined ? option : option.slice(0, -action.length - 1).trimEnd();
  return { item, option, answer: { number: Number(item), ...readChoice(label), note: note.trim(), action } };
}

function readChoice(label: string): Pick<Answer, "kind" | "label"> {
  if (label === "") return { kind: "text" };
  return { kind: label === "dismiss" ? "dismiss" : "option", label };
}

function splitAt(text: string, separator: string): [string, string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, ""] : [text.slice(0, index), text.slice(index + 1)];
}

/** An answer that a surface collected. Only an option has a label there. */
export function attemptOf(answer: Answer): Attempt {
  const label = answer.kind === "option" ? answer.label : undefined;
  return {
    item: `${answer.number}`,
    option: label ?? "",
    answer: { ...answer, label, note: answer.note.trim() },
  };
}

/** What the flags of one call say about all of its answers. */
export interface Manner {
  /** For answers that name no action themselves. */
  action?: AnswerAction;
  /** Whether the answers are carried out in this same call. */
  applying: boolean;
}

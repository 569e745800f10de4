import { sha256 } from "@watchbill/shared/digest";
import { ANSWER_ACTIONS, type AnswerAction, type Preparation } from "@watchbill/shared/schemas/preparation";
import type { Option, Question } from "../model.ts";

const ACTION_TAG = /[[(]action[:=] ?(\w+)[\])]$/;

export function asAction(word: string | undefined): AnswerAction | undefined {
  return ANSWER_ACTIONS.find((action) => action === word);
}

/** A record's own options are bare strings. They are labelled A to Z, then 27 onward. */
export function labelOptions(texts: readonly string[]): Option[] {
  return texts.map((text, index) =>
    readAction({
      label: index < 26 ? String.fromCharCode(65 + index) : `${index + 1}`,
      text,
      ramification: "",
    }),
  );
}

export function preparedOptions({ options }: Preparation): Option[] {
  return options.map((option) => readAction({ ...option, label: option.label.trim() }));
}

/** An option names its action by ending in `[action: restart]`. */
function readAction(option: Option): Option {
  const tag = ACTION_TAG.exec(option.text.trimEnd());
  const action = asAction(tag?.[1]);
  if (tag === null || action === undefined) return option;
  return { ...option, text: option.text.slice(0, tag.index).trimEnd(), action: option.action ?? action };
}

/** The stored form of an option. Other readers of the store would refuse an `action` key. */
export function withActionInText({ action, ...option }: Option): Option {
  return action === undefined ? option : { ...option, text: `${option.text} [action: ${action}]` };
}

/** Changes whenever a number or a label could come to mean something else, or to close more. */
export function digestOf(asked: Pick<Question, "key" | "question" | "options" | "revision">): string {
  const choices = asked.options.map(({ label, text, action }) => [label, text, action]);
  return sha256(JSON.stringify([asked.key, asked.question, choices, asked.revision]), 16);
}

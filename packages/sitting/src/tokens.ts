import { asAction } from "@watchbill/escalations/wording";
import type { Answer } from "@watchbill/questions/answers/model";

const LONGEST_RANGE = 1000;

/**
 * `N=LABEL`, `N=LABEL:note`, `N=:free text` or `N=dismiss:reason`. `/action` may follow the label, and N may
 * be a range or a list, as in `2-6` or `2,5`. A token that names no number gives one answer without any.
 */
export function parseToken(token: string): Answer[] {
  const [before, rest] = splitAt(token, "=");
  const [choice, note] = splitAt(rest, ":");
  const [item, option] = [before.trim(), choice.trim()];
  const action = option.includes("/") ? asAction(option.slice(option.lastIndexOf("/") + 1)) : undefined;
  const label = action === undefined ? option : option.slice(0, -action.length - 1).trimEnd();
  const answer = { ...readChoice(label), note: note.trim(), action, typed: { item, option } };
  const numbers = readNumbers(item);
  if (numbers.length <= 1) return [{ ...answer, number: numbers[0] }];
  return numbers.map((number) => ({ ...answer, number, inBulk: true, typed: { item: `${number}`, option } }));
}

function readNumbers(text: string): number[] {
  const numbers = new Set<number>();
  for (const part of text.split(",")) {
    const [, first, last = first] = /^(\d{1,15})(?: *[-–] *(\d{1,15}))?$/.exec(part.trim()) ?? [];
    const count = Number(last) - Number(first) + 1;
    if (!(count > 0 && numbers.size + count <= LONGEST_RANGE)) return [];
    for (let step = 0; step < count; step++) numbers.add(Number(first) + step);
  }
  return [...numbers];
}

function readChoice(label: string): Pick<Answer, "kind" | "label"> {
  if (label === "") return { kind: "text" };
  return { kind: label.toLowerCase() === "dismiss" ? "dismiss" : "option", label };
}

function splitAt(text: string, separator: string): [string, string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text, ""] : [text.slice(0, index), text.slice(index + 1)];
}

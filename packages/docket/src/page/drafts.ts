// Unsent text outlives a reload of the tab. A browser that forbids storage only loses that.
import type { QuestionView } from "@watchbill/questions/view/view";

function keyOf({ number, id }: QuestionView): string {
  return `draft ${number} ${id}`;
}

export function loadDraft(question: QuestionView): string {
  try {
    return sessionStorage.getItem(keyOf(question)) ?? "";
  } catch {
    return "";
  }
}

export function saveDraft(question: QuestionView, text: string): void {
  try {
    if (text === "") sessionStorage.removeItem(keyOf(question));
    else sessionStorage.setItem(keyOf(question), text);
  } catch {
    // The text is still in its box.
  }
}

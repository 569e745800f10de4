// An unsent answer belongs to one question and one wording of it, and outlives a reload of the tab.
import {
  type Choice,
  labelsOf,
  needsAction,
  type QuestionView,
  type Reply,
} from "@watchbill/questions/view/view";

export interface Draft {
  /** The wording that the person has read. */
  shown: string;
  choice?: Choice;
  text: string;
  action?: string;
  /** The keys of those who ask the same, and are not to get this answer. */
  leftOut: string[];
}

const drafts = new Map<string, Draft>();

function storedDraft(key: string): Draft | undefined {
  return drafts.get(key) ?? withStorage((storage) => JSON.parse(storage.getItem(key) ?? "null") ?? undefined);
}

/** The draft, without any choice that was made in another wording. */
export function draftOf({ key, shown, options }: QuestionView): Draft {
  const stored = storedDraft(key) ?? { shown, text: "", leftOut: [] };
  if (stored.shown !== shown) return { ...stored, choice: undefined, action: undefined };
  return { ...stored, choice: stored.choice ?? (options.length === 0 ? { kind: "own-words" } : undefined) };
}

export function editDraft(question: QuestionView, change: Partial<Draft>): void {
  const draft = { ...draftOf(question), ...change };
  drafts.set(question.key, draft);
  withStorage((storage) => storage.setItem(question.key, JSON.stringify(draft)));
}

export function forgetDraft(key: string): void {
  drafts.delete(key);
  withStorage((storage) => storage.removeItem(key));
}

export function hasChanged(question: QuestionView): boolean {
  return draftOf(question).shown !== question.shown;
}

/** The draft as an answer, or the part of it that is still missing. */
export function replyOf(question: QuestionView): Reply | "choice" | "text" | "action" {
  const { choice, text, action } = draftOf(question);
  if (choice === undefined) return "choice";
  if (choice.kind === "own-words" && text.trim() === "") return "text";
  const reply = {
    key: question.key,
    number: question.number,
    shown: question.shown,
    choice,
    text: text.trim(),
  };
  if (!needsAction(question, choice)) return reply;
  return action ? { ...reply, action } : "action";
}

// In a browser that forbids storage, a draft lasts only until a reload.
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** The chosen options, with `label` added or taken away. */
export function toggled(question: QuestionView, label: string): Choice | undefined {
  const chosen = labelsOf(draftOf(question).choice);
  const labels = question.options
    .map((one) => one.label)
    .filter((one) => chosen.includes(one) !== (one === label));
  return labels.length > 0 ? { kind: "options", labels } : undefined;
}

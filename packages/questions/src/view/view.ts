// What a person is shown and what they send back, in the terminal and on the page alike. The browser
// code is built from this file too, so it imports nothing. No text here holds a control character.

export interface OptionView {
  label: string;
  text: string;
  ramification: string;
  /** Who recommends it, as a phrase. Empty if nobody does. A recommendation never chooses it. */
  recommended: string;
  /** Choosing it leaves open what happens to the task, so the person is asked that too. */
  needsAction: boolean;
}

/** A remark on a question, such as why an option is recommended, or how it was answered before. */
export interface Aside {
  lead: string;
  text: string;
}

export interface QuestionView {
  /** Names this one question, whatever becomes of its number or its wording. */
  key: string;
  /** What follows the page's address to open this question. */
  fragment: string;
  number: number;
  /** The digest of the wording on screen, so that an answer to a wording that has since changed is refused. */
  shown: string;
  id: string;
  project: string;
  task: string;
  /** Its severity, or for a client's own prompt, the kind of prompt. */
  badge: string;
  /** In milliseconds. Absent where the record's time is unreadable. */
  filedAt?: number;
  asker?: { description: string; isWaiting: boolean };
  question: string;
  /** The asker's own words, where an amendment or a preparer has changed them. */
  reworded?: Aside;
  /** Markdown. */
  detail: string;
  /** A client's own prompt, whose detail must be shown whole. */
  isPrompt: boolean;
  options: OptionView[];
  /** Whether several options may be chosen. */
  multi: boolean;
  /** Reasons to think twice, such as a ruling that may already answer the question. */
  cautions: string[];
  asides: Aside[];
  /** The keys of the other open questions that ask the very same. */
  sameAs: string[];
  /** As for an option, but of an answer in the person's own words. */
  ownWordsNeedAction: boolean;
}

/** A question that needs no answer now. */
export interface RowView {
  key: string;
  number: number | null;
  text: string;
  remark: string;
}

export interface SittingView {
  questions: QuestionView[];
  /** Answered, not yet done. */
  undone: RowView[];
  standing: RowView[];
  done: RowView[];
  shortfalls: string[];
  /** What can be done with an orchestrator's task. */
  actions: { name: string; effect: string }[];
}

export type Choice =
  | { kind: "option"; label: string }
  | { kind: "options"; labels: string[] }
  | { kind: "own-words" | "dismiss" };

export function labelsOf(choice: Choice | undefined): string[] {
  if (choice?.kind === "option") return [choice.label];
  return choice?.kind === "options" ? choice.labels : [];
}

/** Whether the person must also say what happens to the task. */
export function needsAction({ options, ownWordsNeedAction }: QuestionView, choice: Choice): boolean {
  // Several options may each name a different action.
  if (choice.kind === "own-words" || labelsOf(choice).length > 1) return ownWordsNeedAction;
  return options.some((option) => option.needsAction && labelsOf(choice).includes(option.label));
}

/** What the text box is for, once `choice` is made. */
export function textPrompt(choice: Choice | undefined): string {
  if (choice?.kind === "own-words") return "In your own words";
  if (choice?.kind === "dismiss") return "Why dismiss it? (optional)";
  return `A note${choice ? ` with ${labelsOf(choice).join(", ")}` : ""} (optional)`;
}

export function describeAsker({ asker, id }: QuestionView): string {
  return asker ? `${asker.description}, ${asker.isWaiting ? "waiting now" : "not waiting"}` : id;
}

export interface Reply {
  /** If given, it decides which question is meant: a number can come to mean another. */
  key?: string;
  number: number;
  shown: string;
  choice: Choice;
  /** The note on an option, the ruling itself, or the reason for a dismissal. */
  text: string;
  action?: string;
}

export interface SendResult {
  applied: boolean;
  message: string;
  /** Anything else that the person should know, such as a twin that is still pending. */
  remarks: string[];
}

/** The reply to the page's request for the sitting. */
export interface Snapshot {
  /** Sent back with the next request, which then waits for a change. */
  revision: string;
  sitting: SittingView;
  /** The latest answers that this server applied, for a page that never got its reply. */
  applied: { reply: Reply; result: SendResult }[];
}

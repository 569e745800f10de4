// What a person is shown and what they send back, in the terminal and on the page alike. The browser
// code is built from this file too, so it imports nothing. All its text is safe to display.

export interface OptionView {
  label: string;
  text: string;
  ramification: string;
  /** Choosing it leaves open what happens to the task, so the person is asked that too. */
  needsAction: boolean;
}

export interface QuestionView {
  number: number;
  /** Identifies the options on screen, so that an answer to options that have since changed is refused. */
  shown: string;
  id: string;
  project: string;
  task: string;
  severity: string;
  /** In milliseconds. Absent where the record's time is unreadable. */
  filedAt?: number;
  question: string;
  /** The record's own summary, where a preparation asks the question in other words. */
  summary: string;
  detail: string;
  /** Reasons to think twice, such as a ruling that may already answer the question. */
  cautions: string[];
  options: OptionView[];
  /** With no `label`, the preparer had no lean, and `evidence` says why. */
  recommendation?: { label?: string; evidence: string };
  onApply: string;
  /** As for an option, but of an answer in the person's own words. */
  ownWordsNeedAction: boolean;
}

/** A standing or finished item. */
export interface RowView {
  number: number;
  id: string;
  text: string;
  remark: string;
}

export interface SittingView {
  questions: QuestionView[];
  standing: RowView[];
  done: RowView[];
  shortfalls: string[];
  /** What can be done with an orchestrator's task. */
  actions: { name: string; effect: string }[];
}

export type Choice = { kind: "option"; label: string } | { kind: "own-words" } | { kind: "dismiss" };

/** Whether the person must also say what happens to the task. */
export function needsAction({ options, ownWordsNeedAction }: QuestionView, choice: Choice): boolean {
  if (choice.kind !== "option") return choice.kind === "own-words" && ownWordsNeedAction;
  return options.some((option) => option.label === choice.label && option.needsAction);
}

export interface Reply {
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
}

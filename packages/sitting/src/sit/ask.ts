import type { Key } from "node:readline";
import { text } from "@clack/prompts";
import {
  type Choice,
  needsAction,
  type QuestionView,
  type Reply,
  type SittingView,
} from "@watchbill/questions/view/view";
import { ellipsize } from "@watchbill/shared/text";
import { input } from "./keyboard.ts";
import { type MenuEntry, menu } from "./menu.ts";
import { output, showDetail, showQuestion } from "./screen.ts";

export interface Turn {
  question: QuestionView;
  actions: SittingView["actions"];
  /** Such as `2 of 5`. */
  progress: string;
  /** The text of an answer to this question that was not taken. */
  draft: string | undefined;
  signal: AbortSignal;
}

const LONGEST_MENU_TEXT = 300;

/** Puts one question. */
export async function ask(turn: Turn): Promise<Reply | "skip" | "stop"> {
  const { question, progress, signal } = turn;
  let hasMore = showQuestion(question, Date.now());
  for (;;) {
    const picked = await menu(`Your answer (${progress})`, entriesOf(question, hasMore), signal);
    if (picked === undefined) return "stop";
    if (picked === "skip") return "skip";
    if (picked === "detail") {
      showDetail(question);
      hasMore = false;
      continue;
    }
    const { result, escaped } = await watchingForEscape(complete(turn, picked));
    if (!escaped) return result ?? "stop";
  }
}

function entriesOf(
  { options, recommendation }: QuestionView,
  hasMore: boolean,
): MenuEntry<Choice | "detail" | "skip">[] {
  return [
    ...options.map(({ label, text }) => ({
      key: label,
      text: ellipsize(text, LONGEST_MENU_TEXT),
      value: { kind: "option", label } as const,
      recommended: label === recommendation?.label,
    })),
    { key: "o", text: "My own words", value: { kind: "own-words" } },
    ...(hasMore ? [{ key: "r", text: "Read the whole detail", value: "detail" as const }] : []),
    { key: "x", text: "Dismiss", value: { kind: "dismiss" } },
    { key: "s", text: "Skip for now", value: "skip" },
  ];
}

/** Undefined if the person cancelled. */
async function complete(
  { question, actions, draft, signal }: Turn,
  choice: Choice,
): Promise<Reply | undefined> {
  let action: string | undefined;
  if (needsAction(question, choice)) {
    const entries = actions.map(({ name, effect }, at) => ({
      key: `${at + 1}`,
      text: `${name}: ${effect}`,
      value: name,
    }));
    action = await menu("What happens to the task?", entries, signal);
    if (action === undefined) return undefined;
  }
  const validate = (words: string = ""): string | undefined =>
    choice.kind === "own-words" && words.trim() === ""
      ? "Type an answer, or press Esc to go back."
      : undefined;
  const placeholder = "Enter sends, Esc goes back";
  const words = await text({
    input,
    output,
    signal,
    message: promptFor(choice),
    placeholder,
    initialValue: draft,
    validate,
  });
  if (typeof words !== "string") return undefined;
  return { number: question.number, shown: question.shown, choice, text: words.trim(), action };
}

function promptFor(choice: Choice): string {
  if (choice.kind === "option") return `A note with ${choice.label} (optional)`;
  return choice.kind === "dismiss" ? "Why dismiss it? (optional)" : "In your own words";
}

// The library cancels alike on Escape and on Ctrl-C, so the last key tells them apart.
async function watchingForEscape<T>(prompts: Promise<T>): Promise<{ result: T; escaped: boolean }> {
  let escaped = false;
  const remember = (_text: unknown, key: Key): void => {
    escaped = key.name === "escape";
  };
  input.on("keypress", remember);
  const result = await prompts;
  input.off("keypress", remember);
  return { result, escaped };
}

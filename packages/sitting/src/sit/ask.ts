import type { Key } from "node:readline";
import { isCancel, type Option, select, text } from "@clack/prompts";
import { ellipsize } from "@watchbill/shared/text";
import type { Choice, QuestionView, Reply, SittingView } from "../surface/view.ts";
import { output, showDetail, showQuestion } from "./screen.ts";

type Pick = Choice | { kind: "detail" } | { kind: "skip" };

/** Escape steps back to the menu; Ctrl-C ends the sitting. */
type Cancelled = "back" | "stop";

const LONGEST_MENU_TEXT = 300;
const PROMPTS = {
  option: { message: "Add a note?", placeholder: "Enter sends without one, Esc goes back" },
  "own-words": { message: "In your own words", placeholder: "Enter sends, Esc goes back" },
  dismiss: { message: "Say why?", placeholder: "Enter dismisses without a reason, Esc goes back" },
};

/** Puts one question. `draft` is the text of an answer to it that was not taken. */
export async function ask(
  question: QuestionView,
  actions: SittingView["actions"],
  progress: string,
  draft?: string,
): Promise<Reply | "skip" | "stop"> {
  let hasMore = showQuestion(question, Date.now());
  for (;;) {
    const options = menuOf(question, hasMore);
    const initialValue = options.find(({ hint }) => hint === "recommended")?.value;
    const picked = await select({ output, message: `Your answer (${progress})`, options, initialValue });
    if (isCancel(picked)) return "stop";
    if (picked.kind === "skip") return "skip";
    if (picked.kind === "detail") {
      showDetail(question);
      hasMore = false;
      continue;
    }
    const reply = await complete(question, picked, actions, draft);
    if (reply !== "back") return reply;
  }
}

function menuOf({ options, recommendation }: QuestionView, hasMore: boolean): Option<Pick>[] {
  const offered = options.map(
    ({ label, text }): Option<Pick> => ({
      value: { kind: "option", label },
      label: `${label}  ${ellipsize(text, LONGEST_MENU_TEXT)}`,
      hint: label === recommendation?.label ? "recommended" : undefined,
    }),
  );
  const readMore: Option<Pick> = { value: { kind: "detail" }, label: "Read the whole detail" };
  return [
    ...offered,
    { value: { kind: "own-words" }, label: "Answer in my own words" },
    ...(hasMore ? [readMore] : []),
    { value: { kind: "dismiss" }, label: "Dismiss", hint: "close it unanswered" },
    { value: { kind: "skip" }, label: "Skip", hint: "it stays open" },
  ];
}

async function complete(
  { number, shown, options, ownWordsNeedAction }: QuestionView,
  choice: Choice,
  actions: SittingView["actions"],
  initialValue: string | undefined,
): Promise<Reply | Cancelled> {
  const needsAction =
    choice.kind === "option"
      ? options.some(({ label, needsAction }) => label === choice.label && needsAction)
      : choice.kind === "own-words" && ownWordsNeedAction;
  const effects = actions.map(({ name, effect }) => ({ value: name, label: `${name}: ${effect}` }));
  const action = needsAction
    ? await step(select({ output, message: "What happens to the task?", options: effects }))
    : { value: undefined };
  if (typeof action === "string") return action;

  const validate = (words: string = ""): string | undefined =>
    choice.kind === "own-words" && words.trim() === ""
      ? "Type an answer, or press Esc to go back."
      : undefined;
  const words = await step(text({ output, ...PROMPTS[choice.kind], initialValue, validate }));
  return typeof words === "string"
    ? words
    : { number, shown, choice, text: words.value.trim(), action: action.value };
}

// The library cancels alike on Escape and on Ctrl-C, so the last key tells them apart.
async function step(prompt: Promise<string | symbol>): Promise<{ value: string } | Cancelled> {
  let last: Key | undefined;
  const remember = (_text: unknown, key: Key): void => {
    last = key;
  };
  process.stdin.on("keypress", remember);
  const value = await prompt;
  process.stdin.off("keypress", remember);
  if (typeof value === "string") return { value };
  return last?.name === "escape" ? "back" : "stop";
}

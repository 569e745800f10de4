import { text } from "@clack/prompts";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import {
  type Choice,
  describeAsker,
  labelsOf,
  needsAction,
  type QuestionView,
  type Reply,
  type SittingView,
  textPrompt,
} from "@watchbill/questions/view/view";
import { ellipsize } from "@watchbill/shared/text";
import { input, waitForQuiet } from "./keyboard.ts";
import { type MenuEntry, menu } from "./menu.ts";
import { waitForNews } from "./news.ts";
import { LONGEST_MENU_TEXT, output, showDetail, showQuestion, showWarning } from "./screen.ts";

export interface Turn {
  live: LiveSitting;
  question: QuestionView;
  /** The other open questions that ask the very same. */
  twins: QuestionView[];
  actions: SittingView["actions"];
  /** Such as `2 of 5`. */
  progress: string;
  /** The text of an answer to this question that was not taken. */
  draft: string | undefined;
  signal: AbortSignal;
}

/** Puts one question, and returns a reply for each asker that is to get the answer. */
export async function ask(turn: Turn): Promise<Reply[] | "skip" | "stop"> {
  const { question, twins, signal } = turn;
  let hasMore = showQuestion(question, twins, Date.now());
  await waitForQuiet(signal);
  while (!signal.aborted) {
    const picked = await menuWhileUnchanged(turn, entriesOf(question, hasMore));
    if (picked === undefined) return [];
    const [first] = picked;
    if (first === "skip") return "skip";
    if (first === "detail") {
      showDetail(question);
      hasMore = false;
    } else if (first !== undefined) {
      const labels = picked.flatMap((one) => (typeof one === "string" ? [] : labelsOf(one)));
      const replies = await complete(turn, labels.length > 1 ? { kind: "options", labels } : first);
      if (replies) return replies;
    }
  }
  return "stop";
}

/** Undefined if the question closed or changed meanwhile, once the person has seen that it did. */
async function menuWhileUnchanged<Value>(
  turn: Turn,
  entries: MenuEntry<Value>[],
): Promise<Value[] | undefined> {
  const { live, question, progress, signal } = turn;
  const over = new AbortController();
  const stop = (): void => over.abort();
  signal.addEventListener("abort", stop, { signal: over.signal });
  const news = waitForNews(live, question, over.signal).finally(stop);
  const picked = await menu(`Your answer (${progress})`, entries, over.signal).finally(stop);
  if (picked) return picked;
  const notice = await news;
  if (notice === undefined) return [];
  // Keys that were meant for this question must not reach the next.
  showWarning(notice);
  await menu("Nothing was sent", [{ key: "n", text: "Go on", value: true }], signal);
  return undefined;
}

function entriesOf(
  { options, multi }: QuestionView,
  hasMore: boolean,
): MenuEntry<Choice | "detail" | "skip">[] {
  // A letter that labels an option means that option, however it is typed.
  const free = (word: string, letter: string): string =>
    options.some(({ label }) => label.toLowerCase() === letter) ? word : letter;
  return [
    ...options.map(({ label, text, recommended }) => ({
      key: label,
      text: ellipsize(text, LONGEST_MENU_TEXT),
      value: { kind: "option", label } as const,
      remark: recommended.toLowerCase(),
      combines: multi,
    })),
    { key: free("own", "o"), text: "My own words", value: { kind: "own-words" } },
    ...(hasMore ? [{ key: free("read", "r"), text: "Read the whole detail", value: "detail" as const }] : []),
    { key: free("dismiss", "x"), text: "Dismiss", value: { kind: "dismiss" } },
    { key: free("skip", "s"), text: "Skip for now", value: "skip" },
  ];
}

/** Undefined if the person went back, or stopped. */
async function complete(turn: Turn, choice: Choice): Promise<Reply[] | undefined> {
  const { question, actions, draft, signal } = turn;
  const askers = await chooseAskers(turn);
  if (askers === undefined) return undefined;
  let action: string | undefined;
  if (needsAction(question, choice)) {
    const entries = actions.map(({ name, effect }, at) => ({
      key: `${at + 1}`,
      text: `${name}: ${effect}`,
      value: name,
    }));
    [action] = (await menu("What happens to the task?", entries, signal)) ?? [];
    if (action === undefined) return undefined;
  }
  const words = await text({
    input,
    output,
    signal,
    message: textPrompt(choice),
    placeholder: "Enter sends, Esc goes back",
    initialValue: draft,
    validate: (typed = "") =>
      choice.kind === "own-words" && typed.trim() === ""
        ? "Type an answer, or press Esc to go back."
        : undefined,
  });
  if (typeof words !== "string") return undefined;
  return askers.map(({ key, number, shown }) => ({ key, number, shown, choice, text: words.trim(), action }));
}

async function chooseAskers({ question, twins, signal }: Turn): Promise<QuestionView[] | undefined> {
  if (twins.length === 0) return [question];
  const all = [question, ...twins];
  const entries = [
    { key: "e", text: `Every one of the ${all.length} who ask this`, value: all },
    ...all.map((one) => ({ key: `${one.number}`, text: describeAsker(one), value: [one], combines: true })),
  ];
  return (await menu("Who gets this answer?", entries, signal))?.flat();
}

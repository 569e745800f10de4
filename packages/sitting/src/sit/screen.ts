// Everything is drawn on stderr, which leaves stdout for the result.
import { log, S_BAR } from "@clack/prompts";
import { describeAsker, type QuestionView, type SendResult } from "@watchbill/questions/view/view";
import { markdownLines } from "@watchbill/shared/cli/markdown";
import { openTerminal, type Terminal } from "@watchbill/shared/cli/terminal";
import { counted } from "@watchbill/shared/text";
import { formatAge } from "@watchbill/shared/time";
import { wrapAnsi } from "fast-wrap-ansi";

export const output: NodeJS.WriteStream = process.stderr;

export const { colour, severity }: Terminal = openTerminal();
const GUIDE_WIDTH = 4;
const WIDEST = 96;
const DETAIL_LINES = 16;
export const LONGEST_MENU_TEXT = 300;

function textWidth(): number {
  return Math.min(WIDEST, (output.columns || WIDEST) - GUIDE_WIDTH);
}

/** Text as lines that fit beside the guide, each after an indent whose first is `lead`. */
export function wrap(text: string, lead: string = ""): string[] {
  const width = textWidth() - lead.length;
  const lines = text === "" ? [] : wrapAnsi(text, Math.max(10, width), { hard: true }).split("\n");
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line);
}

function paragraphs(...blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index > 0 ? ["", ...block] : block));
}

/** Draws a question. Returns true if some of its detail was left out, which a client's prompt never is. */
export function showQuestion(question: QuestionView, twins: QuestionView[], now: number): boolean {
  const { asker, reworded, isPrompt } = question;
  const detail = detailOf(question);
  const hidden = !isPrompt && detail.length > DETAIL_LINES + 1 ? detail.splice(DETAIL_LINES).length : 0;
  if (hidden > 0) detail.push(colour.dim(`… ${counted(hidden, "more line")}`));
  const lines = paragraphs(
    [
      ...wrap(factsOf(question, now)),
      ...wrap(colour.bold(question.question)),
      ...wrap(asker ? colour.dim(describeAsker(question)) : ""),
      ...twins.flatMap((twin) => wrap(colour.dim(`Also ${twin.number}. ${describeAsker(twin)}`))),
    ],
    wrap(reworded ? `${colour.yellow(reworded.lead)} ${reworded.text}` : ""),
    detail,
    wrap(colour.yellow(question.cautions.join("\n"))),
    optionsInFull(question),
    question.asides.flatMap(({ lead, text }) => wrap(`${colour.bold(lead)} ${text}`)),
  );
  log.message(lines, { output, symbol: colour.cyan("▸") });
  return hidden > 0;
}

export function showDetail(question: QuestionView): void {
  log.message(detailOf(question), { output, symbol: colour.gray(S_BAR) });
}

/** `number` is for an answer that went to several askers. */
export function showResult({ applied, message, remarks }: SendResult, number?: number): void {
  const to = number === undefined ? "" : ` to ${number}`;
  const headline = applied
    ? `${colour.green(`Sent${to}:`)} ${message}`
    : colour.red(`Not sent${to}: ${message}`);
  const lines = [...wrap(headline), ...wrap(colour.yellow(remarks.join("\n")))];
  (applied ? log.success : log.error)(lines.join("\n"), { output });
}

export function showWarning(text: string): void {
  log.warn(wrap(text).join("\n"), { output });
}

function detailOf({ detail }: QuestionView): string[] {
  return markdownLines(detail, { colour, width: textWidth() });
}

function factsOf(question: QuestionView, now: number): string {
  const { number, project, task, id, filedAt } = question;
  const rank = severity(question.badge);
  const facts = [
    rank.colour(rank.text),
    project,
    task && colour.dim(`task ${task}`),
    colour.dim(id),
    filedAt !== undefined && colour.dim(`${formatAge(now - filedAt)} ago`),
  ];
  return `${colour.bold(`${number}.`)} ${facts.filter(Boolean).join(colour.dim(" · "))}`;
}

// Short, bare options appear only in the menu. Ramifications are for comparing, so all show at once.
function optionsInFull({ options }: QuestionView): string[] {
  if (options.every(({ text, ramification }) => !ramification && text.length <= LONGEST_MENU_TEXT)) return [];
  return options.flatMap(({ label, text, ramification }) => {
    const lead = `${label}  `;
    return [...wrap(text, lead), ...wrap(colour.dim(ramification), " ".repeat(lead.length))];
  });
}

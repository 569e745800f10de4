// Everything is drawn on stderr, which leaves stdout for the result.
import { log, S_BAR } from "@clack/prompts";
import type { QuestionView, SendResult } from "@watchbill/questions/view/view";
import { openTerminal, type Terminal } from "@watchbill/shared/cli/terminal";
import { counted } from "@watchbill/shared/text";
import { formatAge } from "@watchbill/shared/time";
import wrapAnsi from "wrap-ansi";

export const output: NodeJS.WriteStream = process.stderr;

export const { colour, severity }: Terminal = openTerminal();
const GUIDE_WIDTH = 4;
const WIDEST = 96;
const DETAIL_LINES = 8;

/** Text as lines that fit beside the guide, each after an indent whose first is `lead`. */
export function wrap(text: string, lead: string = ""): string[] {
  const width = Math.min(WIDEST, (output.columns || WIDEST) - GUIDE_WIDTH) - lead.length;
  const lines = text === "" ? [] : wrapAnsi(text, Math.max(10, width), { hard: true }).split("\n");
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line);
}

function paragraphs(...blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index > 0 ? ["", ...block] : block));
}

/** Draws a question. Returns true if some of its detail was left out. */
export function showQuestion(question: QuestionView, now: number): boolean {
  const detail = wrap(question.detail);
  const hidden = detail.length > DETAIL_LINES + 1 ? detail.splice(DETAIL_LINES).length : 0;
  if (hidden > 0) detail.push(colour.dim(`… ${counted(hidden, "more line")}`));
  const lines = paragraphs(
    [...wrap(factsOf(question, now)), ...wrap(colour.bold(question.question))],
    wrap(question.summary),
    detail,
    wrap(colour.yellow(question.cautions.join("\n"))),
    ramificationsOf(question),
    adviceOf(question),
  );
  log.message(lines, { output, symbol: colour.cyan("▸") });
  return hidden > 0;
}

export function showDetail({ detail }: QuestionView): void {
  log.message(wrap(detail), { output, symbol: colour.gray(S_BAR) });
}

export function showResult({ applied, message, remarks }: SendResult): void {
  const headline = applied ? `${colour.green("Sent:")} ${message}` : colour.red(message);
  const lines = [...wrap(headline), ...wrap(colour.yellow(remarks.join("\n")))];
  (applied ? log.success : log.error)(lines.join("\n"), { output });
}

export function showWarning(text: string): void {
  log.warn(wrap(text).join("\n"), { output });
}

function factsOf(question: QuestionView, now: number): string {
  const { number, project, task, id, filedAt } = question;
  const rank = severity(question.severity);
  const facts = [
    rank.colour(rank.text),
    project,
    task && colour.dim(`task ${task}`),
    colour.dim(id),
    filedAt !== undefined && colour.dim(`${formatAge(now - filedAt)} ago`),
  ];
  return `${colour.bold(`${number}.`)} ${facts.filter(Boolean).join(colour.dim(" · "))}`;
}

// Bare options appear only in the menu. Ramifications are for comparing, so all show at once.
function ramificationsOf({ options }: QuestionView): string[] {
  if (options.every(({ ramification }) => ramification === "")) return [];
  return options.flatMap(({ label, text, ramification }) => {
    const lead = `${label}  `;
    return [...wrap(text, lead), ...wrap(colour.dim(ramification), " ".repeat(lead.length))];
  });
}

function adviceOf({ recommendation, onApply }: QuestionView): string[] {
  const lean =
    recommendation?.label === undefined ? "No lean:" : colour.green(`Recommended: ${recommendation.label}.`);
  return [
    ...wrap(recommendation ? `${lean} ${recommendation.evidence}` : ""),
    ...wrap(onApply && colour.dim(`Then: ${onApply}`)),
  ];
}

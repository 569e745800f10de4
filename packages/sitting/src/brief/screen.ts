// The brief for a person at a terminal: the same lines, in colour instead of Markdown, and wrapped.

import { docketReason } from "@watchbill/questions/rules/docket-threshold";
import type { Terminal } from "@watchbill/shared/cli";
import { markdownLines } from "@watchbill/shared/cli/markdown";
import { counted, ellipsize, firstCodePoints, oneLine, shellQuote } from "@watchbill/shared/text";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import { wrapAnsi } from "fast-wrap-ansi";
import { blocks } from "./entry.ts";
import type { Brief } from "./prose.ts";
import { briefSections, section, shortfallLine } from "./text.ts";

export interface ScreenOptions {
  multiSitting?: boolean;
  ledger?: string;
  /** The binary to name in the hints. */
  program?: string;
}

const WIDEST = 100;
const LONGEST_LINE = 4000;
const RECENT_DONE = 10;
const DETAIL_LINES = 12;
/** Marks a line that is ready to show. No record text can hold it, since controls are taken out. */
const FORMATTED = "\0";
const INDENT = "   ";
const INLINE_MARKUP = /\\([!-/:-@[-`{-~])|`([^`]+)`|\*\*((?:\\.|[^\\])+?)\*\*/g;

export function screenBrief(sitting: Brief, options: ScreenOptions, terminal: Terminal): string {
  const isRecent = (time: string): boolean => (parseTimestamp(time) ?? 0) > sitting.generatedAt - DAY;
  const done = sitting.done.filter(({ doneAt }) => isRecent(doneAt)).slice(-RECENT_DONE);
  const count = sitting.numbered.length;
  const formatDetail = (markdown: string, isWhole: boolean): string[] =>
    detailLines(markdown, isWhole, terminal);
  const [, ...body] = briefSections({ ...sitting, done }, { formatDetail });
  const lines = [
    ...(count === 0
      ? ["## No questions are waiting.", ...body.slice(2)]
      : [`## ${counted(count, "question")} for you`, ...body]),
    ...section("Could not be read", sitting.shortfalls.map(shortfallLine)),
    ...blocks(howToAnswer(sitting, options)),
  ];
  let isInEntry = false;
  return lines
    .map((line) => {
      if (line.startsWith(FORMATTED)) return `${INDENT}│ ${line.slice(1)}`.trimEnd();
      if (line.startsWith("#")) isInEntry = line.startsWith("###");
      return paint(ellipsize(line, LONGEST_LINE), isInEntry, terminal);
    })
    .join("\n");
}

function detailLines(markdown: string, isWhole: boolean, { colour, width }: Terminal): string[] {
  const text = isWhole ? markdown : firstCodePoints(markdown, LONGEST_LINE);
  const all = markdownLines(text, {
    colour,
    width: Math.max(20, Math.min(width, WIDEST) - INDENT.length - 3),
  });
  const isCut = !isWhole && (all.length > DETAIL_LINES + 1 || text !== markdown);
  const shown = isCut
    ? [...all.slice(0, DETAIL_LINES), colour.dim("… (`sit` and `docket` show the rest)")]
    : all;
  return shown.map((line) => FORMATTED + line);
}

function howToAnswer(
  { numbered, unsaved }: Brief,
  { multiSitting, ledger, program = "prepare-sitting" }: ScreenOptions,
): string[] {
  const [first] = numbered;
  if (first === undefined || unsaved !== undefined) return [];
  const verb = (name: string): string =>
    `${program} ${name}${ledger ? ` --ledger ${shellQuote(ledger)}` : ""}`;
  const offered = numbered.find(({ options }) => options.length > 0);
  const token = offered ? `${offered.number}=${offered.options[0]?.label}` : `${first.number}=:your answer`;
  const others = `'${first.number}=:your own words' or ${first.number}=dismiss`;
  const page = docketReason(numbered, multiSitting) === null ? "on a page" : "on a page (best for this many)";
  return [
    "## To answer",
    `- by number: \`${oneLine(`${verb("answer")} ${shellQuote(token)}`)}\`${offered ? `, or ${others}` : ""}`,
    `- one at a time: \`${oneLine(verb("sit"))}\``,
    `- ${page}: \`${oneLine(verb("docket"))}\``,
  ];
}

function paint(line: string, isInEntry: boolean, terminal: Terminal): string {
  const { colour } = terminal;
  const styled = (text: string): string =>
    text.replace(
      INLINE_MARKUP,
      (_all, escaped?: string, code?: string, bold: string = "") =>
        escaped ?? (code === undefined ? colour.bold(styled(bold)) : colour.cyan(code)),
    );
  const hang = (first: string, rest: string, text: string): string => {
    const room = Math.max(20, Math.min(terminal.width, WIDEST) - rest.length - 1);
    return `${first}${wrapAnsi(text, room, { hard: true, trim: !text.startsWith(" ") }).replaceAll("\n", `\n${rest}`)}`.trimEnd();
  };
  const margin = isInEntry ? INDENT : "";

  const [, hashes, title = ""] = /^(#+) (.*)$/.exec(line) ?? [];
  if (hashes === "##") return colour.bold.underline(title);
  if (hashes !== undefined) return hang("", INDENT, colour.bold(styled(title)));

  const particulars = /^_(.*)_$/.exec(line)?.[1];
  if (particulars !== undefined) {
    const parts = styled(particulars).split(" · ");
    return hang(
      margin,
      margin,
      parts.map((part) => terminal.severity(part).colour(part)).join(colour.dim(" · ")),
    );
  }
  const [, inset = "", mark, text = line] = /^( *)([>-])(?: |$)(.*)$/.exec(line) ?? [];
  const start = margin + inset;
  if (mark === ">") {
    const bar = inset === "" ? `${start}│ ` : `${start} `;
    return hang(bar, bar, inset === "" ? styled(text) : colour.dim(styled(text)));
  }
  if (mark === "-")
    return isInEntry
      ? hang(start, `${start}   `, styled(text))
      : hang(`${start}  `, `${start}     `, styled(text));
  return hang(margin, margin, styled(text));
}

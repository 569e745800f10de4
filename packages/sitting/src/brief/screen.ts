// The brief for a person at a terminal: the same lines, in colour instead of Markdown, and wrapped.

import type { Sitting } from "@watchbill/questions/model";
import { docketReason } from "@watchbill/questions/rules/docket-threshold";
import type { Terminal } from "@watchbill/shared/cli";
import { counted, ellipsize, oneLine, shellQuote } from "@watchbill/shared/text";
import { DAY, parseTimestamp } from "@watchbill/shared/time";
import wrapAnsi from "wrap-ansi";
import { blocks } from "./entry.ts";
import { briefSections, section, shortfallLine } from "./text.ts";

export interface ScreenOptions {
  multiSitting?: boolean;
  ledger?: string;
}

const WIDEST = 100;
const LONGEST_LINE = 4000;
const RECENT_DONE = 10;
const INDENT = "   ";
const INLINE_MARKUP = /\\([!-/:-@[-`{-~])|`([^`]+)`|\*\*((?:\\.|[^\\])+?)\*\*/g;

export function screenBrief(sitting: Sitting, options: ScreenOptions, terminal: Terminal): string {
  const isRecent = (time: string): boolean => (parseTimestamp(time) ?? 0) > sitting.generatedAt - DAY;
  const done = sitting.done.filter(({ doneAt }) => isRecent(doneAt)).slice(-RECENT_DONE);
  const count = sitting.numbered.length;
  const [, ...body] = briefSections({ ...sitting, done }, { onScreen: true });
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
      if (line.startsWith("#")) isInEntry = line.startsWith("###");
      return paint(ellipsize(line, LONGEST_LINE), isInEntry, terminal);
    })
    .join("\n");
}

function howToAnswer({ numbered }: Sitting, { multiSitting, ledger }: ScreenOptions): string[] {
  const [first] = numbered;
  if (first === undefined) return [];
  const verb = (name: string): string =>
    `prepare-sitting ${name}${ledger ? ` --ledger ${shellQuote(ledger)}` : ""}`;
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

// Markdown for a terminal. It brings a parser with it, so import it only where there is a person to read.
import type { ChalkInstance } from "chalk";
import Table from "cli-table3";
import { wrapAnsi } from "fast-wrap-ansi";
import type { MarkedToken, Tokens } from "marked";
import { childrenOf, diffRole, hiddenTarget, parseMarkdown } from "../markdown-tokens.ts";
import { plainText } from "../text.ts";

interface Style {
  colour: ChalkInstance;
  width: number;
}

const NARROWEST = 10;
const DIFF_COLOURS = { added: "green", removed: "red", hunk: "cyan" } as const;

/** An agent's raw Markdown as safe lines of at most `width` columns. */
export function markdownLines(text: string, style: Style): string[] {
  return blocks(parseMarkdown(plainText(text)), style);
}

function blocks(tokens: MarkedToken[], style: Style, gap: string[] = [""]): string[] {
  return tokens
    .map((token) => block(token, style))
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : [...gap, ...lines]));
}

function block(token: MarkedToken, style: Style): string[] {
  const { colour, width } = style;
  switch (token.type) {
    case "space":
    case "checkbox":
      return [];
    case "heading":
      return wrap((token.depth > 2 ? colour.bold : colour.bold.underline)(spans(token, colour)), width);
    case "hr":
      return [colour.dim("─".repeat(Math.max(NARROWEST, width)))];
    case "blockquote":
      return blocks(childrenOf(token), { colour, width: width - 2 }).map((line) => colour.dim("│ ") + line);
    case "list":
      return token.items.flatMap((item, index) => listItem(item, token, index, style));
    case "code":
      return token.text.split("\n").flatMap((line) => {
        const role = diffRole(token, line);
        const parts = wrapCode(line, width - 2).map((part) =>
          role ? colour[DIFF_COLOURS[role]](part) : part,
        );
        // A broken line must not pass for two.
        return parts.map((part, at) => (at === 0 ? "  " : colour.dim("↪ ")) + part);
      });
    case "table":
      return table(token, style);
    default:
      return wrap(span(token, colour).trimEnd(), width);
  }
}

function listItem(item: Tokens.ListItem, list: Tokens.List, index: number, style: Style): string[] {
  const box = item.task ? `[${item.checked ? "x" : " "}] ` : "";
  const mark = `${list.ordered ? `${Number(list.start) + index}.` : "•"} ${box}`;
  const lines = blocks(childrenOf(item), { ...style, width: style.width - mark.length }, []);
  return lines.map((line, at) => (at === 0 ? mark : " ".repeat(mark.length)) + line);
}

function table({ header, rows, align }: Tokens.Table, { colour, width }: Style): string[] {
  const head = header.map((cell) => colour.bold(spans(cell, colour)));
  const body = rows.map((row) => row.map((cell) => spans(cell, colour)));
  const colAligns = align.map((side) => side ?? "left");
  const grid = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  grid.push(...body);
  if (grid.width <= width || body.length === 0) return grid.toString().split("\n");
  // Too wide for columns, so each row becomes a paragraph of labelled lines.
  return body
    .flatMap((row) => ["", ...row.flatMap((cell, column) => wrap(`${head[column]}: ${cell}`, width))])
    .slice(1);
}

function spans(parent: Parameters<typeof childrenOf>[0], colour: ChalkInstance): string {
  return childrenOf(parent)
    .map((token) => span(token, colour))
    .join("");
}

function span(token: MarkedToken, colour: ChalkInstance): string {
  switch (token.type) {
    case "strong":
      return colour.bold(spans(token, colour));
    case "em":
      return colour.italic(spans(token, colour));
    case "del":
      // Few terminals strike text through, and without the marks it would read as meant.
      return colour.strikethrough(token.raw);
    case "codespan":
      return colour.level === 0 ? token.raw : colour.cyan(token.text);
    case "link":
    case "image": {
      const target = hiddenTarget(token);
      return colour.underline(spans(token, colour)) + (target ? colour.dim(` (${target})`) : "");
    }
    case "br":
      return "\n";
    case "checkbox":
      return "";
    case "paragraph":
    case "text":
    case "escape":
      return "tokens" in token && token.tokens ? spans(token, colour) : token.text;
    default:
      return token.raw;
  }
}

function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, Math.max(NARROWEST, width), { hard: true }).split("\n");
}

/** Breaks a line at the edge of the screen, and keeps every space. */
function wrapCode(line: string, width: number): string[] {
  const exact = { hard: true, trim: false, wordWrap: false };
  return wrapAnsi(line.replaceAll("\t", "    "), Math.max(NARROWEST, width), exact).split("\n");
}

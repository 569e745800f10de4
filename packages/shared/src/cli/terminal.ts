import chalk, { Chalk, type ChalkInstance } from "chalk";
import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { ellipsize, oneLine } from "../text.ts";

/** A cell's text is made safe to show before its colour is added. */
export type Cell = string | { text: string; colour: (text: string) => string };

export interface Terminal {
  colour: ChalkInstance;
  width: number;
  /** A severity in the colour that it has on every screen. */
  severity: (severity: string) => Exclude<Cell, string>;
  /** Aligned columns. The last one wraps to fit the screen, and a cell of over 1,000 characters is cut. */
  table: (head: readonly string[], rows: readonly (readonly Cell[])[]) => string;
}

const GAP = 2;
const LONGEST_CELL = 1000;
const NARROWEST_LAST_COLUMN = 24;

export function openTerminal(): Terminal {
  const colour = process.env.NO_COLOR ? new Chalk({ level: 0 }) : chalk;
  const width = process.stdout.columns || 100;
  const severityColours = new Map([
    ["urgent", colour.bold.red],
    ["critical", colour.red],
    ["blocking", colour.yellow],
  ]);
  return {
    colour,
    width,
    severity: (severity) => ({ text: severity, colour: severityColours.get(severity) ?? colour.dim }),
    table: (head, rows) => drawTable([head.map((text) => ({ text, colour: colour.bold })), ...rows], width),
  };
}

// Not cli-table3, whose time grows with the square of the rows.
function drawTable(rows: readonly (readonly Cell[])[], width: number): string {
  const painted = rows.map((row) => row.map(paint));
  const widthOf = (column: number): number =>
    painted.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0) + GAP;
  const widths = (painted[0] ?? []).slice(0, -1).map((_head, column) => widthOf(column));
  const indent = " ".repeat(widths.reduce((sum, one) => sum + one, 0));
  const room = Math.max(NARROWEST_LAST_COLUMN, width - indent.length - GAP);
  const lines = painted.map((row) => {
    const leading = widths.map((wide, column) => padded(row[column] ?? "", wide)).join("");
    return leading + wrapAnsi(row.at(-1) ?? "", room, { hard: true }).replaceAll("\n", `\n${indent}`);
  });
  return lines.map((line) => line.trimEnd()).join("\n");
}

function padded(text: string, width: number): string {
  return text + " ".repeat(width - stringWidth(text));
}

function paint(cell: Cell): string {
  const fit = (text: string): string => oneLine(ellipsize(text, LONGEST_CELL));
  return typeof cell === "string" ? fit(cell) : cell.colour(fit(cell.text));
}

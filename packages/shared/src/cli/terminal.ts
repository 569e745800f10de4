import chalk, { Chalk, type ChalkInstance } from "chalk";
import Table from "cli-table3";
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
const BORDERS = ["top", "bottom", "left", "right", "mid", "middle"] as const;
const JOINTS = ["top-mid", "top-left", "top-right", "bottom-mid", "bottom-left", "bottom-right"] as const;
const NO_LINES = Object.fromEntries(
  [...BORDERS, ...JOINTS, "left-mid", "mid-mid", "right-mid"].map((part) => [part, ""]),
);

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

function drawTable(rows: readonly (readonly Cell[])[], width: number): string {
  const painted = rows.map((row) => row.map(paint));
  const leadingWidth = layOut(painted.map((row) => row.slice(0, -1))).width;
  const room = Math.max(NARROWEST_LAST_COLUMN, width - leadingWidth - GAP);
  const wrapped = painted.map((row) => row.with(-1, wrapAnsi(row.at(-1) ?? "", room, { hard: true })));
  return layOut(wrapped).toString().replace(/ +$/gm, "");
}

function layOut(rows: string[][]): Table.Table {
  const table = new Table({
    chars: NO_LINES,
    style: { border: [], "padding-left": 0, "padding-right": GAP },
  });
  table.push(...rows);
  return table;
}

function paint(cell: Cell): string {
  const fit = (text: string): string => oneLine(ellipsize(text, LONGEST_CELL));
  return typeof cell === "string" ? fit(cell) : cell.colour(fit(cell.text));
}

import { printableJson } from "../json.ts";
import { isTerminal } from "./streams.ts";
import type { Terminal } from "./terminal.ts";

export interface Output {
  /** What the JSON form holds. */
  value: unknown;
  /** Text that programs parse, so it is the same on a terminal and in a pipe. */
  lines?: readonly string[];
  /** Text for a person at a terminal. */
  render?: (terminal: Terminal) => string;
}

/** What a verb returns. Only the frame prints it. */
export interface Outcome {
  output?: Output;
  exitCode?: number;
  /** Work that must follow the printing. `delivered` is false if the reader had gone. */
  afterwards?: (delivered: boolean) => void | Promise<void>;
}

/** Fixed lines, or `value` with `--json`. */
export function lines(text: readonly string[], value: unknown): Output {
  return { value, lines: text };
}

/** A summary on a terminal; `value` in a pipe or with `--json`. */
export function report(value: unknown, render: (terminal: Terminal) => string): Output {
  return { value, render };
}

/** One line of JSON, wherever it goes. */
export function jsonLine(value: unknown): Output {
  return { value };
}

export async function formatOutput(output: Output, asJson: boolean): Promise<string> {
  if (!asJson && output.lines !== undefined) return [...output.lines, ""].join("\n");
  if (!asJson && output.render !== undefined && isTerminal("stdout")) {
    const { openTerminal } = await import("./terminal.ts");
    return `${output.render(openTerminal())}\n`;
  }
  return `${printableJson(output.value)}\n`;
}

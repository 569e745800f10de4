import type { Help } from "commander";

/** What `--help` and the reference say of a verb, beyond its flags. */
export interface VerbDetails {
  /** What it prints, for a program that reads it. */
  output?: string[];
  notes?: string[];
  /** Only the codes whose meaning is not the common one. */
  exits?: Record<number, string>;
}

/** A package's `help.ts`. Keys are verbs, such as `db import`, and `""` is the binary itself. */
export interface DetailsModule {
  details: Record<string, VerbDetails>;
}

export function formatDetails({ output = [], notes = [], exits = {} }: VerbDetails, help: Help): string[] {
  const section = (title: string, items: [term: string, text: string][]): string[] => {
    const width = Math.max(...items.map(([term]) => term.length));
    const rows = items.map(([term, text]) => help.formatItem(term, width, text, help));
    return rows.length === 0 ? [] : [[title, ...rows].join("\n")];
  };
  const bulleted = (text: string): [string, string] => ["-", text];
  return [
    ...section("Output:", output.map(bulleted)),
    ...section("Notes:", notes.map(bulleted)),
    ...section("Exit codes:", Object.entries(exits)),
  ];
}

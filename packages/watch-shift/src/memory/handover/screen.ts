import type { Terminal } from "@watchbill/shared/cli";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import { SECTIONS } from "./document.ts";
import type { Reconciliation } from "./reconcile.ts";

const COLOURS = { changed: "yellow", new: "cyan", gone: "green", unchanged: "dim" } as const;
const KINDS = Object.keys(COLOURS) as (keyof typeof COLOURS)[];

export function drawReconciliation(
  result: Reconciliation,
  title: string,
  { colour, table }: Terminal,
): string {
  const rows = KINDS.flatMap((kind) =>
    result[kind].flatMap(({ id, summary, what }) => [
      [{ text: kind, colour: colour[COLOURS[kind]] }, id, ellipsize(summary, 200)],
      ...what.map((text) => ["", "", { text: ellipsize(text, 400), colour: colour.dim }]),
    ]),
  );
  const notes = result.notes.map(({ section, text }) => [SECTIONS[section], text]);
  return [
    colour.bold(oneLine(title)),
    rows.length === 0 ? "Nothing was open, and nothing is." : table(["state", "id", "item"], rows),
    ...(notes.length === 0 ? [] : [table(["section", "note (not verified)"], notes)]),
  ].join("\n\n");
}

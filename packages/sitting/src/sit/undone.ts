// "Answered, not yet done": the answers that no agent has collected.
import { log } from "@clack/prompts";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { RowView } from "@watchbill/questions/view/view";
import { waitForQuiet } from "./keyboard.ts";
import { menu } from "./menu.ts";
import { colour, output, showWarning, wrap } from "./screen.ts";

const TITLE = "Answered, not yet done";

export function showUndone(rows: readonly RowView[]): void {
  if (rows.length === 0) return;
  const lines = [colour.bold(TITLE), ...rows.flatMap(rowLines), colour.dim("To mark them done: sit --done")];
  log.message(lines, { output });
}

/** Asks of each one whether it has been carried out. */
export async function markUndone(
  live: LiveSitting,
  rows: readonly RowView[],
  signal: AbortSignal,
): Promise<void> {
  const entries = [
    { key: "d", text: "It is done", value: true },
    { key: "s", text: "Not yet", value: false },
  ];
  for (const [at, row] of rows.entries()) {
    if (signal.aborted) return;
    log.message(rowLines(row), { output, symbol: colour.cyan("▸") });
    await waitForQuiet(signal);
    const [isDone] = (await menu(`${TITLE} (${at + 1} of ${rows.length})`, entries, signal)) ?? [];
    const result = isDone ? await live.markDone(row.key) : undefined;
    if (result?.applied === false) showWarning(result.message);
  }
}

function rowLines({ number, text, remark }: RowView): string[] {
  const lead = number === null ? "-  " : `${number}. `;
  return [...wrap(text, lead), ...wrap(colour.dim(remark), " ".repeat(lead.length))];
}

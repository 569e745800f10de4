import { type HistoryQuery, type PastAnswer, searchHistory } from "@watchbill/questions/history";
import { isTerminal, jsonLine, lines, type Outcome, report } from "@watchbill/shared/cli";
import type { JsonObject } from "@watchbill/shared/json";
import { describeAsker } from "@watchbill/shared/session/asker";
import { openContext, skippingUnreadable } from "@watchbill/storage";
import { historyLines, PLAIN } from "../results/history.ts";

const ON_A_SCREEN = 20;

export async function run(
  options: Omit<HistoryQuery, "words"> & { json?: boolean },
  words: string[],
): Promise<Outcome> {
  const context = await openContext();
  const onScreen = !options.json && isTerminal("stdout");
  const limit = options.limit ?? (onScreen ? ON_A_SCREEN : undefined);
  const found = await searchHistory(context, { ...options, words, limit });
  const past = skippingUnreadable(found, context.warn);
  if (options.json) return { output: jsonLine(past.map(row)) };
  if (!onScreen) return { output: lines(historyLines(past, found.total, PLAIN), null) };
  return { output: report(null, ({ colour }) => historyLines(past, found.total, colour).join("\n")) };
}

// The detail is left out, since a prompt's holds its command.
function row({ project, queue, record, answer, ask }: PastAnswer): JsonObject {
  const { wording, resolution, choices, note, answered_by, surface, answered_at, replaced } = answer;
  return {
    id: record.id,
    project,
    queue_dir: queue?.id ?? null,
    status: record.status,
    question: wording.question,
    first_asked_as: record.summary === wording.question ? null : record.summary,
    asked_at: record.timestamp,
    asker: ask ? describeAsker(ask.asker) : null,
    resolution,
    choices,
    note,
    answered_by,
    surface,
    answered_at,
    collected: ask ? ask.collected?.as === "asker" : null,
    collection: ask?.collected ?? null,
    replaced: replaced.map(({ wording: _wording, ...earlier }) => earlier),
  };
}

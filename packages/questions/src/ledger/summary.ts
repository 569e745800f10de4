import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { parseTimestamp } from "@watchbill/shared/time";

export interface Summary {
  started_at: string | null;
  items_presented: number;
  items_answered: number;
  first_answered_at: string | null;
  last_answered_at: string | null;
  answer_rounds: number;
}

/** How much was asked and how long answering took. No ledger means that no sitting has begun. */
export function summarise(ledger: Ledger | undefined): Summary {
  const entries = ledger?.entries ?? [];
  const times = entries
    .flatMap((entry) => [entry.first_answered_at, entry.last_answered_at])
    .filter((time) => time !== null)
    .sort((left, right) => (parseTimestamp(left) ?? 0) - (parseTimestamp(right) ?? 0));
  const presented = entries.filter(
    (entry) => entry.state !== "standing" && !entry.footer_only && entry.shown !== null,
  );
  return {
    started_at: ledger?.started_at ?? null,
    items_presented: presented.length,
    items_answered: entries.filter((entry) => entry.first_answered_at !== null).length,
    first_answered_at: times[0] ?? null,
    last_answered_at: times.at(-1) ?? null,
    answer_rounds: entries.reduce((sum, entry) => sum + entry.answer_rounds, 0),
  };
}

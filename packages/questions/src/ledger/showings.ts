// Who was shown which wording under each number. An answer by number is checked against this.

import type { Ledger, LedgerEntry, Reading } from "@watchbill/shared/schemas/ledger";
import { formatTimestamp } from "@watchbill/shared/time";
import { isOnlyWordingShown } from "../answers/wording-check.ts";
import type { Item } from "../model.ts";

/** Whoever reads a brief, or answers by its numbers. */
export interface Reader {
  /** An agent's session, or else a user on a host. */
  who: string;
  /** The shell or script that ran the command. Null for an agent, whose session says enough. */
  process: number | null;
  /** Only a person reads at a `terminal`, and only a program reads `json`. Piped `text` may be either's. */
  form: "terminal" | "text" | "json";
}

/** A `screen` sends what it showed back with each answer. A `page` is a file that replaces the last one. */
export type Audience = Reader | "screen" | "page";

/** A reader who is forgotten is treated like one who has read nothing. */
const READINGS_KEPT = 12;

export function recordShowing(
  ledger: Ledger,
  items: readonly Item[],
  audience: Audience,
  now: number,
): Ledger {
  const time = formatTimestamp(now);
  const byNumber = new Map(items.map((item) => [item.number, item]));
  const entries = ledger.entries.map((entry): LedgerEntry => {
    const item = byNumber.get(entry.number);
    if (item === undefined) return entry;
    const { shown } = entry;
    const isReworded = shown && audience !== "page" && !isOnlyWordingShown(entry, item);
    const at = shown && audience === "screen" ? shown.at : time;
    const wasListed = shown !== null && !entry.footer_only;
    return {
      ...entry,
      shown: { digest: item.shown, at, reworded: isReworded || undefined },
      footer_only: (item.bucket === "standing" && !wasListed) || undefined,
    };
  });

  const stillShown = new Set(ledger.entries.filter(({ shown }) => shown).map(({ number }) => `${number}`));
  const readings = (ledger.readings ?? []).flatMap((old) =>
    keepOnly(old, (number) => stillShown.has(number)),
  );
  const shown = { ...ledger, entries, readings };
  if (typeof audience === "string") return shown;
  const reworded = new Set(rewordedFor(shown, items, audience));
  return recordReading(
    shown,
    items.filter((item) => !reworded.has(item)),
    audience,
  );
}

/** The items whose wording is new to a reader who may know another. They count as read only once printed. */
export function rewordedFor(
  { entries, readings = [] }: Ledger,
  items: readonly Item[],
  reader: Reader,
): Item[] {
  const theirs = readings.filter(({ who }) => who === reader.who);
  const alike = theirs.filter(({ process, form }) => process === reader.process && form === reader.form);
  const reworded = new Set(entries.filter(({ shown }) => shown?.reworded).map(({ number }) => number));
  return items.filter(
    ({ number, shown }) =>
      (reworded.has(number) || theirs.some(({ seen }) => (seen[number] ?? shown) !== shown)) &&
      !alike.some(({ seen }) => seen[number] === shown),
  );
}

export function recordReading(ledger: Ledger, items: readonly Item[], reader: Reader): Ledger {
  const seen = Object.fromEntries(items.map(({ number, shown }) => [number, shown]));
  // What a caller then reads as JSON does not undo what it has put before a person as text.
  const isReplaced = (old: Reading): boolean =>
    old.who === reader.who &&
    old.process === reader.process &&
    (reader.form !== "json" || old.form === "json");
  return { ...ledger, readings: addReading(ledger.readings ?? [], { ...reader, seen }, isReplaced) };
}

/** Once they have been told that these items changed, nothing that they read before counts. */
export function recordAskBack(ledger: Ledger, { who }: Reader, seen: Reading["seen"]): Ledger {
  const reading: Reading = { who, process: null, form: "asked_back", seen };
  return { ...ledger, readings: addReading(ledger.readings ?? [], reading, (old) => old.who === who) };
}

function addReading(readings: Reading[], added: Reading, isReplaced: (old: Reading) => boolean): Reading[] {
  const kept = readings.flatMap((old) =>
    isReplaced(old) ? keepOnly(old, (number) => !(number in added.seen)) : old,
  );
  return [...kept, added].slice(-READINGS_KEPT);
}

/** The reading with only some of its numbers, or nothing if none is left. */
function keepOnly(reading: Reading, isKept: (number: string) => boolean): Reading | [] {
  const numbers = Object.keys(reading.seen);
  if (!numbers.some(isKept)) return [];
  if (numbers.every(isKept)) return reading;
  const seen = Object.entries(reading.seen).filter(([number]) => isKept(number));
  return { ...reading, seen: Object.fromEntries(seen) };
}

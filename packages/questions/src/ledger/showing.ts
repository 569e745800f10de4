// An answer by number is checked against what the person last read, so a showing counts for as much as
// it is likely to have been read.
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Item } from "../model.ts";

/**
 * A `terminal` has a person at it. A `pipe` may be an agent that passes the brief on, or any script.
 * The `background` is a timer or a page that polls.
 */
export type Audience = "terminal" | "pipe" | "background";

export function markShown(ledger: Ledger, items: readonly Item[], audience: Audience, now: number): Ledger {
  const at = formatTimestamp(now);
  const byNumber = new Map(items.map((item) => [item.number, item]));
  const entries = ledger.entries.map((entry): LedgerEntry => {
    const item = byNumber.get(entry.number);
    if (item === undefined) return entry;
    const { shown } = entry;
    const stands = shown && (audience === "background" || (audience === "pipe" && shown.on_terminal));
    const isNew = shown === null || entry.footer_only === true;
    return {
      ...entry,
      shown: stands ? shown : { digest: item.shown, at, on_terminal: audience === "terminal" || undefined },
      footer_only: (item.bucket === "standing" && isNew) || undefined,
    };
  });
  return { ...ledger, entries };
}

/** Once the person has been told that an item changed, the next brief counts wherever they read it. */
export function outdated(shown: LedgerEntry["shown"]): LedgerEntry["shown"] {
  return shown && { ...shown, on_terminal: undefined };
}

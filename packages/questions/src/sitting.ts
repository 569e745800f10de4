// The two ways to look at a sitting. Each call reads every store afresh.
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import { type Gathering, gather } from "./gather/gather.ts";
import { emptyLedger, forgetDone } from "./ledger/numbering.ts";
import { type Audience, markShown } from "./ledger/showing.ts";
import { ledgerPath, readLedger, saveLedger, withLedgerLock } from "./ledger/store.ts";
import type { Sitting } from "./model.ts";
import type { Sources } from "./sources.ts";

export interface Presentation {
  applyCloses?: boolean;
  audience?: Audience;
}

/** Nobody ends the current ledger's sitting, so it lets go of finished items by itself. */
const KEEP_DONE: number = 7 * DAY;

/** The sitting as a person is about to see it. Its numbers are saved, and can then be answered. */
export function presentSitting(
  sources: Sources,
  { applyCloses, audience = "pipe" }: Presentation = {},
): Promise<Sitting> {
  const path = ledgerPath(sources.ledger);
  return withLedgerLock(path, async () => {
    const stored = readLedger(path);
    const { sitting } = await gather(gatheringOf(sources, stored, applyCloses));
    const items = [...sitting.numbered, ...sitting.standing, ...sitting.closeable];
    const ledger = markShown(sitting.ledger, items, audience, sitting.generatedAt);
    if (audience !== "background" || JSON.stringify(ledger) !== JSON.stringify(stored))
      saveLedger(path, ledger);
    return { ...sitting, ledger };
  });
}

/** The sitting, with nothing written. An item that no brief has shown has only a provisional number. */
export async function peekSitting(sources: Sources, { applyCloses }: Presentation = {}): Promise<Sitting> {
  return (await gather(gatheringOf(sources, readLedger(ledgerPath(sources.ledger)), applyCloses))).sitting;
}

export function gatheringOf(
  sources: Sources,
  stored: Ledger | undefined,
  applyCloses: boolean = false,
): Gathering {
  const now = sources.now ?? Date.now();
  const ledger = stored ?? emptyLedger(now);
  return {
    sources,
    ledger: sources.ledger === undefined ? forgetDone(ledger, now - KEEP_DONE) : ledger,
    ledgerPath: ledgerPath(sources.ledger),
    now,
    applyCloses,
  };
}

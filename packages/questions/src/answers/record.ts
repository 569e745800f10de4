// Answers go into the ledger before any store is touched, so a later run can always finish them.
import { join } from "node:path";
import { ensureFolder } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { gather } from "../gather/gather.ts";
import { withoutProvisional } from "../ledger/numbering.ts";
import { ledgerPath, readNamedLedger, saveLedger, sittingFolder, withLedgerLock } from "../ledger/store.ts";
import type { Sitting } from "../model.ts";
import { gatheringOf } from "../sitting.ts";
import type { Sources } from "../sources.ts";
import { resolveAttempts, type Verdict } from "./resolve.ts";
import type { Attempt, Manner } from "./tokens.ts";

/**
 * Answering takes turns across the whole fleet, whatever the ledger, so the second of two people finds
 * the question closed. Briefs need only the ledger's lock, which is taken inside this one.
 */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  ensureFolder(sittingFolder());
  return withLock(join(sittingFolder(), "answers.lock"), work);
}

/** Re-reads the stores, resolves the attempts and saves the ledger. The caller has the turn. */
export function recordAnswers(
  sources: Sources,
  attempts: readonly Attempt[],
  manner: Manner,
): Promise<{ verdicts: Verdict[]; sitting: Sitting }> {
  const path = ledgerPath(sources.ledger);
  // A mistyped --ledger must leave no folder or lock behind.
  readNamedLedger(sources.ledger);
  return withLedgerLock(path, async () => {
    const stored = readNamedLedger(sources.ledger);
    const { sitting, peers } = await gather(gatheringOf(sources, stored));
    const { ledger, verdicts } = resolveAttempts(attempts, { ...manner, sitting, peers });
    saveLedger(path, withoutProvisional(ledger, stored));
    return { verdicts, sitting };
  });
}

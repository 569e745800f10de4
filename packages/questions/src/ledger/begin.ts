import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { emptyLedger, isUnapplied } from "./numbering.ts";
import { readLedger, saveLedger, withLedgerLock } from "./store.ts";

export interface Beginning {
  ledger: Ledger;
  /** How many items kept their numbers. Undefined without a seed, or if its file is absent. */
  carried: number | undefined;
  fault?: string;
}

/** Overwrites the ledger at `path` with a new sitting. The seed may be that same file. */
export function beginSitting(path: string, seedPath: string | undefined, now: number): Promise<Beginning> {
  return withLedgerLock(path, () => {
    const seed = seedPath === undefined ? undefined : readLedger(seedPath);
    const isOwnSeed = seedPath === path;
    if (!isOwnSeed) warnOfUnapplied(path);
    const ledger = emptyLedger(now);
    if (seed !== undefined) {
      ledger.next_number = seed.next_number;
      ledger.entries = seed.entries.flatMap((entry) => carry(entry, isOwnSeed));
      ledger.seed = isOwnSeed ? seed.seed : seedPath;
    }
    saveLedger(path, ledger);
    return { ledger, carried: seed && ledger.entries.filter(({ state }) => state !== "done").length };
  });
}

/** A new sitting that keeps the ledger's own numbers. If it is corrupt they start again, and `fault` says why. */
export async function continueSitting(path: string, now: number): Promise<Beginning> {
  try {
    return await beginSitting(path, path, now);
  } catch (error) {
    if (codeOf(error) !== "bad_ledger") throw error;
    return { ...(await beginSitting(path, undefined, now)), fault: messageOf(error) };
  }
}

// An answer that waits for `apply` stays in the file that it was given to.
function carry(entry: LedgerEntry, isOwnSeed: boolean): LedgerEntry[] {
  const answer = isOwnSeed && isUnapplied(entry) ? entry.answer : undefined;
  if (entry.state === "done" && answer === undefined) return [];
  return [{ ...entry, answer_rounds: 0, first_answered_at: null, last_answered_at: null, answer }];
}

function warnOfUnapplied(path: string): void {
  try {
    const lost = readLedger(path)?.entries.filter((entry) => entry.state !== "done" && isUnapplied(entry));
    for (const { key, answer } of lost ?? []) {
      warn(`dropping an answer that was never applied: ${key.at(-1)}=${answer?.label}:${answer?.note}`);
    }
  } catch (error) {
    if (codeOf(error) !== "bad_ledger") throw error;
  }
}

import { codeOf, messageOf } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import type { Context } from "@watchbill/storage";
import { emptyLedger, isUnapplied } from "./numbering.ts";

export interface Beginning {
  ledger: Ledger;
  /** How many items kept their numbers. Undefined without a seed, or if it is absent. */
  carried: number | undefined;
  fault?: string;
}

/** Overwrites the named ledger with a new sitting. The seed may be that same ledger. */
export function beginSitting(
  context: Context,
  name: string,
  seedName: string | undefined,
  now: number,
): Promise<Beginning> {
  const { ledgers } = context.storage;
  return ledgers.write(name, async (save) => {
    const seed = seedName === undefined ? undefined : await ledgers.read(seedName);
    const isOwnSeed = seedName === name;
    if (!isOwnSeed) await warnOfUnapplied(context, name);
    const ledger = emptyLedger(now);
    if (seed !== undefined) {
      ledger.next_number = seed.next_number;
      ledger.entries = seed.entries.flatMap((entry) => carry(entry, isOwnSeed));
      ledger.seed = isOwnSeed ? seed.seed : seedName;
      ledger.readings = seed.readings;
    }
    await save(ledger);
    return { ledger, carried: seed && ledger.entries.filter(({ state }) => state !== "done").length };
  });
}

/** A new sitting that keeps the ledger's own numbers. If it is corrupt they start again, and `fault` says why. */
export async function continueSitting(context: Context, name: string, now: number): Promise<Beginning> {
  try {
    return await beginSitting(context, name, name, now);
  } catch (error) {
    if (codeOf(error) !== "bad_ledger") throw error;
    return { ...(await beginSitting(context, name, undefined, now)), fault: messageOf(error) };
  }
}

// An answer that waits for `apply` stays in the ledger that it was given to.
function carry(entry: LedgerEntry, isOwnSeed: boolean): LedgerEntry[] {
  const answer = isOwnSeed && isUnapplied(entry) ? entry.answer : undefined;
  if (entry.state === "done" && answer === undefined) return [];
  return [{ ...entry, answer_rounds: 0, first_answered_at: null, last_answered_at: null, answer }];
}

async function warnOfUnapplied({ storage, warn }: Context, name: string): Promise<void> {
  try {
    const { entries = [] } = (await storage.ledgers.read(name)) ?? {};
    for (const { key, answer } of entries.filter((entry) => entry.state !== "done" && isUnapplied(entry))) {
      warn(`dropping an answer that was never applied: ${key.at(-1)}=${answer?.label}:${answer?.note}`);
    }
  } catch (error) {
    if (codeOf(error) !== "bad_ledger") throw error;
  }
}

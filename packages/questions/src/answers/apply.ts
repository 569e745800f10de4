import { UsageError } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import { gather } from "../gather/gather.ts";
import { registryOf } from "../gather/stores.ts";
import { isUnapplied } from "../ledger/numbering.ts";
import { ledgerPath, readNamedLedger, saveLedger, withLedgerLock } from "../ledger/store.ts";
import { gatheringOf } from "../sitting.ts";
import type { Sources } from "../sources.ts";
import { type Application, runJobs } from "./answer.ts";
import { inTurn } from "./record.ts";
import { carveOut } from "./rulings.ts";

export interface ApplyOptions extends Sources {
  applyCloses?: boolean;
  /** For answers that name no action. */
  action?: AnswerAction;
}

/** Carries out every answer that waits in the ledger, or only those to `numbers`. */
export function applyRecorded(options: ApplyOptions, numbers: readonly number[] = []): Promise<Application> {
  const path = ledgerPath(options.ledger);
  const { project: spell } = registryOf(options).spell;
  const isDue = (entry: LedgerEntry): boolean =>
    isUnapplied(entry) &&
    (numbers.length === 0 || numbers.includes(entry.number)) &&
    (options.applyCloses === true || entry.answer?.kind !== "carve_out") &&
    (options.project === undefined || spell(options.project) === entry.answer?.subject.project);
  const withAction = (entry: LedgerEntry): LedgerEntry =>
    isDue(entry) && options.action && entry.answer?.action === null
      ? { ...entry, answer: { ...entry.answer, action: options.action } }
      : entry;

  // A mistyped --ledger must leave no folder or lock behind.
  readNamedLedger(options.ledger);
  return inTurn(async () => {
    const entries = await withLedgerLock(path, async () => {
      const stored = readNamedLedger(options.ledger);
      const ledger = options.applyCloses ? await withCloses(options, stored) : stored;
      const updated = ledger && { ...ledger, entries: ledger.entries.map(withAction) };
      if (updated && JSON.stringify(updated) !== JSON.stringify(stored)) saveLedger(path, updated);
      return updated?.entries ?? [];
    });
    const unknown = numbers.filter((number) => !entries.some((entry) => entry.number === number));
    if (unknown.length > 0) {
      throw new UsageError(`no item has the number ${unknown.join(" or ")}`, "Nothing was applied.");
    }
    const jobs = entries
      .filter(isDue)
      .flatMap(({ number, key, answer }) => (answer ? { number, id: key.at(-1) ?? "", ruling: answer } : []));
    return runJobs(options, jobs);
  });
}

/** Puts the closes on record. One that an earlier run left is dropped if its gates no longer hold. */
async function withCloses(sources: Sources, stored: Ledger | undefined): Promise<Ledger> {
  const { sitting } = await gather(gatheringOf(sources, stored, true));
  const closeable = new Map(sitting.closeable.map((item) => [item.number, item]));
  const entries = sitting.ledger.entries.map((entry) => {
    const item = closeable.get(entry.number);
    if (item) return { ...entry, answer: carveOut(item, sitting.generatedAt) };
    const isLapsed = entry.state !== "done" && entry.answer?.kind === "carve_out";
    return isLapsed ? { ...entry, answer: undefined } : entry;
  });
  return { ...sitting.ledger, entries };
}

import { UsageError } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import type { AnswerAction } from "@watchbill/shared/schemas/preparation";
import type { Context } from "@watchbill/storage";
import { gather } from "../gather/gather.ts";
import { isUnapplied, readLedger } from "../ledger/numbering.ts";
import type { Sources } from "../model.ts";
import { gatedClose } from "../rules/gates.ts";
import { readSitting } from "../sitting.ts";
import { settleRulings } from "./answer.ts";
import type { Written } from "./model.ts";
import { writeRulings } from "./write.ts";

export interface ApplyOptions extends Sources {
  applyCloses?: boolean;
  /** For answers that name no action. */
  action?: AnswerAction;
}

/** Carries out every answer that waits in the ledger, or only those to `numbers`. */
export async function applyRecorded(
  context: Context,
  options: ApplyOptions,
  numbers: readonly number[] = [],
): Promise<Written> {
  const { ledgers } = context.storage;
  // This comes before the lock, so that a mistyped --ledger leaves nothing behind.
  const gathered = await gather(context, options, await readLedger(context, options.ledger));
  const isDue = (entry: LedgerEntry): boolean =>
    isUnapplied(entry) &&
    (numbers.length === 0 || numbers.includes(entry.number)) &&
    (options.applyCloses === true || entry.answer?.kind !== "carve_out") &&
    gathered.isWanted(entry.answer?.subject.project);
  const withAction = (entry: LedgerEntry): LedgerEntry =>
    isDue(entry) && options.action && entry.answer?.action === null
      ? { ...entry, answer: { ...entry.answer, action: options.action } }
      : entry;

  const entries = await ledgers.write(ledgers.locate(options.ledger), async (save) => {
    const stored = await readLedger(context, options.ledger);
    const ledger = options.applyCloses ? await withCloses(context, options, stored) : stored;
    const updated = ledger && { ...ledger, entries: ledger.entries.map(withAction) };
    if (updated && JSON.stringify(updated) !== JSON.stringify(stored)) await save(updated);
    return updated?.entries ?? [];
  });
  const unknown = numbers.filter((number) => !entries.some((entry) => entry.number === number));
  if (unknown.length > 0) {
    throw new UsageError(`no item has the number ${unknown.join(" or ")}`, "Nothing was applied.");
  }
  const rulings = entries
    .filter(isDue)
    .flatMap(({ number, key, answer }) => (answer ? { number, id: key.at(-1) ?? "", ruling: answer } : []));
  const results = await writeRulings(context, gathered, rulings);
  return { results, settle: () => settleRulings(context, options, rulings, results) };
}

/** Puts the closes on record. One that an earlier run left is dropped if its gates no longer hold. */
async function withCloses(context: Context, sources: Sources, stored: Ledger | undefined): Promise<Ledger> {
  const sitting = await readSitting(context, sources, stored, { applyCloses: true });
  const closeable = new Map(sitting.closeable.map((item) => [item.number, item]));
  const entries = sitting.ledger.entries.map((entry) => {
    const item = closeable.get(entry.number);
    if (item) return { ...entry, answer: gatedClose(item, sitting.generatedAt) };
    const isLapsed = entry.state !== "done" && entry.answer?.kind === "carve_out";
    return isLapsed ? { ...entry, answer: undefined } : entry;
  });
  return { ...sitting.ledger, entries };
}

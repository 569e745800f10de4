import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, EXIT, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, listFolder, readJson, replaceFile } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { withLock } from "@watchbill/shared/lock";
import { type Ledger, ledgerSchema } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";

/** A ledger or preparation store holds every item of a fleet, so the limit for one record is too low. */
export const MAX_STORE_BYTES: number = 256 * 1024 * 1024;

/** Every session leaves a ledger behind, and reading years of them would slow each brief. */
const ABANDONED_AFTER = 7 * DAY;

export function sittingFolder(): string {
  return join(fleetRoot(), "sitting");
}

/** `--ledger`, else the current ledger, which every folder on the machine shares. */
export function ledgerPath(given?: string): string {
  return canonicalPath(given ?? join(sittingFolder(), "ledger.json"));
}

/** Undefined if there is no such file. A corrupt one throws `bad_ledger`. */
export function readLedger(path: string): Ledger | undefined {
  try {
    const value = readJson(path, MAX_STORE_BYTES);
    return value === undefined ? undefined : validate(ledgerSchema, value, path);
  } catch (error) {
    if (codeOf(error)?.startsWith("E")) throw error;
    throw new WatchbillError("bad_ledger", `corrupt ledger: ${messageOf(error)}`, {
      exitCode: EXIT.usage,
      hint: "Repair it, or begin again with `prepare-sitting new-sitting` and read a fresh brief.",
    });
  }
}

/** Like readLedger, but one that was named with `--ledger` must exist. */
export function readNamedLedger(given: string | undefined): Ledger | undefined {
  const ledger = readLedger(ledgerPath(given));
  if (ledger !== undefined || given === undefined) return ledger;
  throw new UsageError(`there is no ledger at ${given}`, "`new-sitting` and `brief` create one.");
}

export function withLedgerLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  ensureFolder(dirname(path));
  return withLock(`${path}.lock`, work);
}

/** The caller holds the ledger's lock. */
export function saveLedger(path: string, ledger: Ledger): void {
  replaceFile(path, `${JSON.stringify(ledger, null, 2)}\n`, { underLock: true, maxBytes: MAX_STORE_BYTES });
}

/** The ledgers in a folder that someone may still be reading numbers from. */
export function ledgersIn(folder: string): string[] {
  const isInUse = (path: string): boolean =>
    isNightly(path) ||
    (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - ABANDONED_AFTER;
  return listFolder(folder)
    .filter((name) => /^ledger-.*\.json$/.test(name))
    .map((name) => canonicalPath(join(folder, name)))
    .filter(isInUse);
}

export function isNightly(path: string): boolean {
  return basename(path) === "ledger-nightly.json";
}

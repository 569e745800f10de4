import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, listFolder, readJson, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { Ledgers, PeerLedger } from "../interface/documents.ts";
import { topicOfFile } from "./changes.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** Every session leaves a ledger behind, and reading years of them would slow each brief. */
const ABANDONED_AFTER = 7 * DAY;

export function fileLedgers(fleetRoot: string): Ledgers {
  const locate = (path: string = join(fleetRoot, "sitting", "ledger.json")): string => canonicalPath(path);
  return {
    locate,
    topic: topicOfFile,
    read: readLedger,
    write: async (path, work) => {
      ensureFolder(dirname(path));
      return withLock(`${path}.lock`, () => work(async (ledger) => saveLedger(path, ledger)));
    },
    peers: async (path, seed, projectRoots) => {
      const folders = new Set([dirname(path), ...projectRoots.map((root) => join(root, "data", "sitting"))]);
      const paths = new Set([locate(), seed ?? path, ...[...folders].flatMap(ledgersInUse)]);
      paths.delete(path);
      return (await Promise.all([...paths].map(readPeer))).flat();
    },
  };
}

function readLedger(path: string): Promise<Ledger | undefined> {
  return checkLedger(path, () => readJson(path, MAX_STORE_BYTES));
}

export async function checkLedger(name: string, read: () => unknown): Promise<Ledger | undefined> {
  // Most verbs read no ledger, and building its schema would slow each of them.
  const { ledgerSchema } = await import("@watchbill/shared/schemas/ledger");
  try {
    const stored = read();
    return stored === undefined ? undefined : validate(ledgerSchema, stored, name);
  } catch (error) {
    if (codeOf(error)?.startsWith("E")) throw error;
    throw new WatchbillError("bad_ledger", `corrupt ledger: ${messageOf(error)}`, {
      exitCode: EXIT.usage,
      hint: "Repair it, or begin again with `prepare-sitting new-sitting` and read a fresh brief.",
    });
  }
}

function saveLedger(path: string, ledger: Ledger): void {
  replaceFile(path, `${JSON.stringify(ledger, null, 2)}\n`, { underLock: true, maxBytes: MAX_STORE_BYTES });
}

// Nobody can be reading numbers from a ledger or a folder that does not open.
async function readPeer(path: string): Promise<PeerLedger[]> {
  const ledger = await readLedger(path).catch(() => undefined);
  return ledger === undefined ? [] : [{ ...ledger, path }];
}

function ledgersInUse(folder: string): string[] {
  const isInUse = (path: string): boolean =>
    path.endsWith("/ledger-nightly.json") ||
    (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - ABANDONED_AFTER;
  try {
    return listFolder(folder)
      .filter((name) => /^ledger-.*\.json$/.test(name))
      .map((name) => canonicalPath(join(folder, name)))
      .filter(isInUse);
  } catch {
    return [];
  }
}

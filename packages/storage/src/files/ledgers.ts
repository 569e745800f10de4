import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { canonicalPath, ensureFolderOf, listFolder, readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import type { Ledgers, PeerLedger } from "../interface/documents.ts";
import { topicOfFile } from "./changes.ts";
import { checkLedger, noteSaved } from "./ledger-check.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** Every session leaves a ledger behind, and reading years of them would slow each brief. */
const ABANDONED_AFTER = 7 * DAY;

export function fileLedgers(fleetRoot: string): Ledgers {
  const locate = (path: string = join(fleetRoot, "sitting", "ledger.json")): string => canonicalPath(path);
  const read = (path: string): Promise<Ledger | undefined> =>
    checkLedger(fleetRoot, path, () => readText(path, MAX_STORE_BYTES));
  // Nobody can be reading numbers from a ledger or a folder that does not open.
  const readPeer = async (path: string): Promise<PeerLedger[]> => {
    const ledger = await read(path).catch(() => undefined);
    return ledger === undefined ? [] : [{ ...ledger, path }];
  };
  return {
    locate,
    topic: topicOfFile,
    read,
    write: async (path, work) => {
      ensureFolderOf(path);
      return withLock(`${path}.lock`, () => work(async (ledger) => saveLedger(fleetRoot, path, ledger)));
    },
    peers: async (path, seed, projectRoots) => {
      const folders = new Set([
        dirname(path),
        ...projectRoots.map((root) => `${root}/data/sitting`).filter(existsSync),
      ]);
      const paths = new Set([locate(), seed ?? path, ...[...folders].flatMap(ledgersInUse)]);
      paths.delete(path);
      return (await Promise.all([...paths].map(readPeer))).flat();
    },
  };
}

function saveLedger(fleetRoot: string, path: string, ledger: Ledger): void {
  const text = `${JSON.stringify(ledger, null, 2)}\n`;
  noteSaved(fleetRoot, text);
  replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
}

export function isInUse(path: string): boolean {
  if (path.endsWith("/ledger-nightly.json")) return true;
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - ABANDONED_AFTER;
}

function ledgersInUse(folder: string): string[] {
  try {
    return listFolder(folder)
      .filter((name) => /^ledger-.*\.json$/.test(name))
      .map((name) => canonicalPath(join(folder, name)))
      .filter(isInUse);
  } catch {
    return [];
  }
}

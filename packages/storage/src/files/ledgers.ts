import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { codeOf, EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import {
  canonicalPath,
  ensureFolder,
  listFolder,
  readJson,
  readText,
  replaceFile,
} from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { DAY } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { Ledgers, PeerLedger } from "../interface/documents.ts";
import { writeDigest } from "./cache.ts";
import { topicOfFile } from "./changes.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** Every session leaves a ledger behind, and reading years of them would slow each brief. */
const ABANDONED_AFTER = 7 * DAY;

export function fileLedgers(fleetRoot: string): Ledgers {
  const locate = (path: string = join(fleetRoot, "sitting", "ledger.json")): string => canonicalPath(path);
  const lastSaved = join(fleetRoot, "cache", "ledger.sha256");
  const read = (path: string): Promise<Ledger | undefined> => readLedger(path, lastSaved);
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
      ensureFolder(dirname(path));
      return withLock(`${path}.lock`, () => work(async (ledger) => saveLedger(path, ledger, lastSaved)));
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

/** Checking is a fifth of a brief's time, and the very text that we last saved needs none. */
async function readLedger(path: string, lastSaved: string): Promise<Ledger | undefined> {
  try {
    const text = readText(path, MAX_STORE_BYTES);
    if (text === undefined) return undefined;
    if (readText(lastSaved) === sha256(text)) return JSON.parse(text);
  } catch {
    // The check names the fault.
  }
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

function saveLedger(path: string, ledger: Ledger, lastSaved: string): void {
  const text = `${JSON.stringify(ledger, null, 2)}\n`;
  writeDigest(lastSaved, sha256(text));
  replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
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

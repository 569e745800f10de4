// The team has one ledger. One that a flag names by its path is a file.
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { checkLedger, noteSaved } from "../files/ledger-check.ts";
import { isInUse } from "../files/ledgers.ts";
import type { Ledgers, PeerLedger } from "../interface/documents.ts";
import type { Database } from "./client/database.ts";
import { Documents } from "./documents.ts";
import type { ThisHost } from "./this-host.ts";

export const LEDGER_KEY = "ledger";

export function databaseLedgers(db: Database, files: Ledgers, host: ThisHost): Ledgers {
  const fleetRoot = host.fleet.root;
  const documents = new Documents(db, "sitting");
  const shared = documents.location(LEDGER_KEY);
  const readShared = async (): Promise<Ledger | undefined> => {
    const body = await documents.get(LEDGER_KEY);
    return checkLedger(fleetRoot, shared, () => body);
  };
  const saveShared = (ledger: Ledger): Promise<void> => {
    const body = JSON.stringify(ledger);
    noteSaved(fleetRoot, body);
    return documents.save([{ key: LEDGER_KEY, body }]);
  };
  return {
    locate: (path = shared) => (path === shared ? shared : files.locate(path)),
    topic: (name) => (name === shared ? { ...documents.topic, key: LEDGER_KEY } : files.topic(name)),
    read: (name) => (name === shared ? readShared() : files.read(name)),
    write(name, work) {
      if (name !== shared) return files.write(name, work);
      return db.write([{ name }], () => work(saveShared));
    },
    async peers(name, seed, projectRoots) {
      // The fleet root's own ledger is left over from before the database.
      const leftOver = files.locate();
      const inFiles = await files.peers(
        name === shared ? leftOver : name,
        seed === shared ? undefined : seed,
        projectRoots,
      );
      const ledger = name === shared ? undefined : await readShared().catch(() => undefined);
      return [
        ...(ledger ? [{ ...ledger, path: shared }] : []),
        ...inFiles.filter(({ path }) => path !== leftOver),
        ...(name === leftOver ? [] : await readLeftOver(files, host)),
      ];
    },
  };
}

/** A person may still have its numbers in mind. Its items are named as they now are in the database. */
async function readLeftOver(files: Ledgers, host: ThisHost): Promise<PeerLedger[]> {
  const path = files.locate();
  const ledger = await files.read(path).catch(() => undefined);
  if (ledger === undefined || !isInUse(path)) return [];
  const imports = new Map((await host.imports.list()).records.map(({ key, value }) => [key, value]));
  const entries = ledger.entries.map((entry) => {
    const [kind = "", folder = "", id = ""] = entry.key;
    const imported = kind === "esc" ? imports.get(folder) : undefined;
    return imported && !imported.unfinished?.includes(id)
      ? { ...entry, key: [kind, imported.queue, id] }
      : entry;
  });
  return [{ ...ledger, entries, path }];
}

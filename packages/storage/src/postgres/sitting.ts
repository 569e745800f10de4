// The team has one ledger. One that a flag names by its path is a file.
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { checkLedger, noteSaved } from "../files/ledger-check.ts";
import type { Ledgers } from "../interface/documents.ts";
import type { Database } from "./client/database.ts";
import { Documents } from "./documents.ts";

export const LEDGER_KEY = "ledger";

export function databaseLedgers(db: Database, files: Ledgers, fleetRoot: string): Ledgers {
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
      ];
    },
  };
}

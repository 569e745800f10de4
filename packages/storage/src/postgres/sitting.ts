// The team has one ledger and one store of preparations. One that a flag names by its path is a file.
import { parseJson } from "@watchbill/shared/json";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { type Preparation, preparationStoreSchema } from "@watchbill/shared/schemas/preparation";
import { checkLedger } from "../files/ledgers.ts";
import type { Ledgers, Preparations } from "../interface/documents.ts";
import { unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import type { Database } from "./client/database.ts";
import { Documents } from "./documents.ts";
import { parseChecked } from "./rows.ts";

export const LEDGER_KEY = "ledger";
export const PREPARATIONS_KEY = "preparation";

export function databaseLedgers(db: Database, files: Ledgers): Ledgers {
  const documents = new Documents(db, "sitting");
  const shared = documents.location(LEDGER_KEY);
  const readShared = async (): Promise<Ledger | undefined> => {
    const body = await documents.get(LEDGER_KEY);
    return checkLedger(shared, () => (body === undefined ? undefined : parseJson(body, shared)));
  };
  return {
    locate: (path = shared) => (path === shared ? shared : files.locate(path)),
    topic: (name) => (name === shared ? { ...documents.topic, key: LEDGER_KEY } : files.topic(name)),
    read: (name) => (name === shared ? readShared() : files.read(name)),
    write(name, work) {
      if (name !== shared) return files.write(name, work);
      return db.write([{ name }], () =>
        work((ledger) => documents.save([{ key: LEDGER_KEY, body: JSON.stringify(ledger) }])),
      );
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

export function databasePreparations(db: Database, files: Preparations): Preparations {
  const documents = new Documents(db, "sitting");
  const shared = documents.location(PREPARATIONS_KEY);
  const readShared = async (): Promise<Preparation[]> => {
    const body = await documents.get(PREPARATIONS_KEY);
    if (body === undefined) return [];
    return parseChecked(preparationStoreSchema, body, shared).preparations;
  };
  return {
    locate: () => shared,
    topic: (name) => (name === shared ? { ...documents.topic, key: PREPARATIONS_KEY } : files.topic(name)),
    read(projectRoots, name = shared) {
      if (name !== shared) return files.read(projectRoots, name);
      return readShared().then(
        (records) => ({ records, unreadable: [] }),
        (error) => ({ records: [], unreadable: [unreadableAt(shared, error)] }),
      );
    },
    update(name, change) {
      if (name !== shared) return files.update(name, change);
      return documents.write([PREPARATIONS_KEY], async () => {
        const before = new Set(await readShared());
        const preparations = change([...before]);
        await documents.save([{ key: PREPARATIONS_KEY, body: JSON.stringify({ preparations }) }]);
        db.afterCommit(() =>
          reportWritten(preparations.filter((one) => !before.has(one)).map(({ item }) => item)),
        );
        return preparations;
      });
    },
  };
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureFolder, isDirectory, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import {
  lastPreparedAt,
  type Preparation,
  preparationStoreSchema,
} from "@watchbill/shared/schemas/preparation";
import type { Preparations, Prepared } from "../interface/documents.ts";
import { unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import { currentVersion, WORTH_CACHING } from "./cache.ts";
import { topicOfFile } from "./changes.ts";
import { readChecked } from "./json-file.ts";
import { MAX_STORE_BYTES } from "./limits.ts";
import { readIndexed, saveIndex } from "./preparation-index.ts";

/** A project that keeps a `data/sitting/` has a store of its own. The others share the fleet root's. */
export function filePreparations(fleetRoot: string): Preparations {
  const shared = join(fleetRoot, "sitting", "preparation.json");
  const locate = (projectRoot: string): string => {
    const folder = `${projectRoot}/data/sitting`;
    return isDirectory(folder) ? join(folder, "preparation.json") : shared;
  };
  const readAndIndex = (path: string, wanted: number = Infinity): Omit<Prepared, "unreadable"> => {
    const version = currentVersion(path);
    const records = readStore(path);
    if (records.length - wanted >= WORTH_CACHING) saveIndex(fleetRoot, path, version, records);
    return { records, lastPreparedAt: lastPreparedAt(records) };
  };
  return {
    locate,
    topic: topicOfFile,
    read: async (projectRoots, named, items, followLinks = false) => {
      const paths = named === undefined ? [shared, ...projectRoots.map(locate)] : [named];
      const found: Prepared = { records: [], unreadable: [], lastPreparedAt: undefined };
      for (const path of new Set(paths)) {
        if (named === undefined && !existsSync(path)) continue;
        try {
          const read =
            (items && readIndexed(fleetRoot, path, items, followLinks)) ?? readAndIndex(path, items?.length);
          found.records = found.records.concat(read.records);
          if (read.lastPreparedAt !== undefined) {
            found.lastPreparedAt = Math.max(found.lastPreparedAt ?? 0, read.lastPreparedAt);
          }
        } catch (error) {
          found.unreadable.push(unreadableAt(path, error));
        }
      }
      return found;
    },
    update: async (path, change) => {
      ensureFolder(dirname(path));
      return withLock(`${path}.lock`, async () => {
        const before = new Set(readStore(path));
        const preparations = change([...before]);
        const text = `${JSON.stringify({ preparations }, null, 2)}\n`;
        replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
        saveIndex(fleetRoot, path, currentVersion(path), preparations);
        reportWritten(preparations.filter((one) => !before.has(one)).map(({ item }) => item));
        return preparations;
      });
    },
  };
}

function readStore(path: string): Preparation[] {
  return readChecked(preparationStoreSchema, path, MAX_STORE_BYTES)?.preparations ?? [];
}

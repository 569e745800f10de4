import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureFolder, isDirectory, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { type Preparation, preparationStoreSchema } from "@watchbill/shared/schemas/preparation";
import type { Preparations } from "../interface/documents.ts";
import { type Found, unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import { topicOfFile } from "./changes.ts";
import { readChecked } from "./json-file.ts";
import { MAX_STORE_BYTES } from "./limits.ts";

/** A project that keeps a `data/sitting/` has a store of its own. The others share the fleet root's. */
export function filePreparations(fleetRoot: string): Preparations {
  const shared = join(fleetRoot, "sitting", "preparation.json");
  const locate = (projectRoot: string): string => {
    const folder = join(projectRoot, "data", "sitting");
    return isDirectory(folder) ? join(folder, "preparation.json") : shared;
  };
  return {
    locate,
    topic: topicOfFile,
    read: async (projectRoots, named) => {
      const paths = named === undefined ? [shared, ...projectRoots.map(locate)].filter(existsSync) : [named];
      const found: Found<Preparation> = { records: [], unreadable: [] };
      for (const path of new Set(paths)) {
        try {
          found.records = found.records.concat(await readStore(path));
        } catch (error) {
          found.unreadable.push(unreadableAt(path, error));
        }
      }
      return found;
    },
    update: async (path, change) => {
      ensureFolder(dirname(path));
      return withLock(`${path}.lock`, async () => {
        const before = new Set(await readStore(path));
        const preparations = change([...before]);
        const text = `${JSON.stringify({ preparations }, null, 2)}\n`;
        replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
        reportWritten(preparations.filter((one) => !before.has(one)).map(({ item }) => item));
        return preparations;
      });
    },
  };
}

async function readStore(path: string): Promise<Preparation[]> {
  return readChecked(preparationStoreSchema, path, MAX_STORE_BYTES)?.preparations ?? [];
}

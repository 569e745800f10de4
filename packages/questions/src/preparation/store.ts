import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ensureFolder, isDirectory, readJson, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { type Preparation, preparationStoreSchema } from "@watchbill/shared/schemas/preparation";
import { compareText } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import { keyText } from "../keys.ts";
import { MAX_STORE_BYTES, sittingFolder } from "../ledger/store.ts";

const NAME = "preparation.json";

/** Where `record` writes: in the project if it keeps a `data/sitting/`, else in the fleet root. */
export function defaultStore(projectRoot: string): string {
  const folder = join(projectRoot, "data", "sitting");
  return join(isDirectory(folder) ? folder : sittingFolder(), NAME);
}

/** Every store that `record` may have written, so that a brief is the same from any folder. */
export function existingStores(projectRoots: readonly string[]): string[] {
  return [...new Set([join(sittingFolder(), NAME), ...projectRoots.map(defaultStore)])].filter(existsSync);
}

/** An absent store is empty. A corrupt one throws. */
export function readPreparations(path: string): Preparation[] {
  const value = readJson(path, MAX_STORE_BYTES);
  return value === undefined ? [] : validate(preparationStoreSchema, value, path).preparations;
}

/** One preparation for each item: the last, unless an earlier one was prepared later. */
export function newestByKey(preparations: readonly Preparation[]): Map<string, Preparation> {
  const madeAt = ({ prepared_at }: Preparation): number => parseTimestamp(prepared_at) ?? 0;
  const newest = new Map<string, Preparation>();
  for (const preparation of preparations) {
    const key = keyText(preparation.item);
    const kept = newest.get(key);
    if (kept === undefined || madeAt(preparation) >= madeAt(kept)) newest.set(key, preparation);
  }
  return newest;
}

/** Merges `incoming` into the store, and returns all that it then holds. */
export function recordPreparations(path: string, incoming: readonly Preparation[]): Promise<Preparation[]> {
  ensureFolder(dirname(path));
  return withLock(`${path}.lock`, () => {
    const preparations = [...newestByKey([...readPreparations(path), ...incoming])]
      .sort(([left], [right]) => compareText(left, right))
      .map(([, preparation]) => preparation);
    const text = `${JSON.stringify({ preparations }, null, 2)}\n`;
    replaceFile(path, text, { underLock: true, maxBytes: MAX_STORE_BYTES });
    return preparations;
  });
}

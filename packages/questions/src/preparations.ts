import type { Preparation } from "@watchbill/shared/schemas/preparation";
import { compareText } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { keyText } from "./keys.ts";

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

/** Merges `incoming` into the named store, and returns all that it then holds. */
export function recordPreparations(
  { storage }: Context,
  name: string,
  incoming: readonly Preparation[],
): Promise<Preparation[]> {
  return storage.preparations.update(name, (stored) =>
    [...newestByKey([...stored, ...incoming])]
      .sort(([left], [right]) => compareText(left, right))
      .map(([, preparation]) => preparation),
  );
}

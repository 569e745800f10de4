import { newestByKey, type Preparation } from "@watchbill/shared/schemas/preparation";
import { compareText } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";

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

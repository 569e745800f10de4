// Lets a binary act on every change to a question, whichever rule made it.
import type { ItemKey } from "@watchbill/shared/schemas/preparation";

type Listener = (keys: readonly ItemKey[]) => void;

let listener: Listener | undefined;

/** Replaces the last listener. It may be told while locks are held, so it must only take note. */
export function onWritten(next: Listener): void {
  listener = next;
}

/** A back end calls this when records, decisions or preparations have been written. */
export function reportWritten(keys: readonly ItemKey[]): void {
  if (keys.length > 0) listener?.(keys);
}

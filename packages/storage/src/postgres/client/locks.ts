import fnv1a from "@sindresorhus/fnv1a";
import { WatchbillError } from "@watchbill/shared/errors";
import { lockTimeLimit } from "@watchbill/shared/lock/time-limit";
import { SECOND } from "@watchbill/shared/time";

/** A thing to lock, or with `keys` some of its parts. */
export interface Lock {
  name: string;
  keys?: readonly string[];
}

/** The server has room for a few thousand locks, so keys share them. */
const LOCKS_PER_NAME = 256n;
const LONGEST_TRY = 3 * SECOND;

/** The advisory locks to take, in order. */
export function lockNumbers(locks: readonly Lock[]): bigint[] {
  return locks.flatMap(({ name, keys = [""] }) => {
    const first = fnv1a(name, { size: 32 }) * LOCKS_PER_NAME;
    const numbers = new Set(keys.map((key) => first + (fnv1a(key, { size: 32 }) % LOCKS_PER_NAME)));
    return [...numbers].sort((left, right) => Number(left - right));
  });
}

/** `nextTry` says how many milliseconds to wait for the locks, and throws once the time is up. */
export function lockWait(locks: readonly Lock[]): { nextTry: () => number } {
  const limit = lockTimeLimit();
  const deadline = Date.now() + limit;
  let tries = 0;
  return {
    nextTry(): number {
      const left = Math.ceil(deadline - Date.now());
      if (tries++ === 0 || left > 0) return Math.max(1, Math.min(left, LONGEST_TRY));
      const names = locks.map(({ name }) => name).join(", ");
      throw new WatchbillError(
        "lock_timeout",
        `gave up after ${limit / SECOND} s waiting for the lock on ${names}`,
        {
          hint: "Another process holds it and may be stopped or stuck. Try again.",
        },
      );
    },
  };
}

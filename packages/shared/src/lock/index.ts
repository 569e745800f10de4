import { acquireWithFlock } from "./flock.ts";
import type { Acquire } from "./sidecar.ts";
import { lockTimeLimit } from "./time-limit.ts";

export interface LockOptions {
  /** How long to wait for all the locks together. Default 30 s, or `WATCHBILL_LOCK_TIMEOUT` seconds. */
  timeout?: number;
}

/**
 * Runs `work` while holding the exclusive lock on one sidecar file, or on several, taken in the order
 * given. The folder must exist. Locks are not re-entrant. Giving up throws `lock_timeout`.
 */
export async function withLock<T>(
  sidecars: string | readonly string[],
  work: () => T | Promise<T>,
  { timeout = lockTimeLimit() }: LockOptions = {},
): Promise<T> {
  const acquire = await platformLock();
  const release = await acquire(typeof sidecars === "string" ? [sidecars] : [...new Set(sidecars)], timeout);
  try {
    return await work();
  } finally {
    await release();
  }
}

async function platformLock(): Promise<Acquire> {
  if (process.platform === "linux") return acquireWithFlock;
  return (await import("./portable.ts")).acquirePortably;
}

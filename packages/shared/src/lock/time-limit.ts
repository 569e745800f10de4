import { SECOND } from "../time.ts";

/** How long to wait for a lock: 30 s, or `WATCHBILL_LOCK_TIMEOUT` seconds. */
export function lockTimeLimit(): number {
  const seconds = Number(process.env.WATCHBILL_LOCK_TIMEOUT);
  return (seconds > 0 ? seconds : 30) * SECOND;
}

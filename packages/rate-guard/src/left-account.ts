// After an account switch, idle sessions go on repeating the old account's figures under the new login.
// Two accounts can also reset together, so such figures are believed until the new one has shown its own.
import { differ, has, isSameWindow, keeping } from "./latch.ts";
import type { Reading, UsageWindow } from "./snapshot.ts";

export interface LeftAccount {
  /** What was latched at the last switch. */
  left?: Reading;
  /** Those of its windows in whose place the new account has shown another. */
  foreign?: Reading;
}

/** What is known once `reading` has been seen under the login `account`. */
export function learn(
  known: LeftAccount,
  reading: Reading | undefined,
  account: string | undefined,
  now: number,
): LeftAccount {
  const left = keeping(known.left, ({ resetsAt }) => resetsAt > now);
  const shown = differ(left?.account, account) ? (reading?.windows ?? []) : [];
  const isReplaced = (old: UsageWindow): boolean =>
    shown.some((own) => own.name === old.name && own.resetsAt > now && !isSameWindow(own, old));
  return { left, foreign: keeping(left, (old) => has(known.foreign, old) || isReplaced(old)) };
}

/** The windows that may be this login's own. */
export function withoutForeign(
  reading: Reading | undefined,
  { foreign }: LeftAccount,
  account: string | undefined,
): Reading | undefined {
  return differ(foreign?.account, account) ? keeping(reading, (window) => !has(foreign, window)) : reading;
}

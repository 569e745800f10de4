// An idle session's status line repeats its last reading under a new time, so a fresh snapshot may hold
// old news. Within one window a lower figure therefore never ends a pause.
import { MINUTE } from "@watchbill/shared/time";
import type { Reading, UsageWindow } from "./snapshot.ts";

/** Reset times this close are two reports of one window. */
const RESET_JITTER = 10 * MINUTE;

/** A missing account differs from nothing: an unreadable login must never look like a switch. */
export function differ(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && one !== other;
}

/** The reading with only the windows that pass, or nothing if none does. */
export function keeping(
  reading: Reading | undefined,
  passes: (window: UsageWindow) => boolean,
): Reading | undefined {
  const windows = reading?.windows.filter(passes) ?? [];
  return reading && windows.length > 0 ? { ...reading, windows } : undefined;
}

export function has(reading: Reading | undefined, window: UsageWindow): boolean {
  return reading?.windows.some((other) => isSameWindow(window, other)) ?? false;
}

export function isSameWindow(one: UsageWindow, other: UsageWindow): boolean {
  return one.name === other.name && Math.abs(one.resetsAt - other.resetsAt) <= RESET_JITTER;
}

/** The latched windows that have neither reset nor been seen to roll over on the same account. */
export function stillLatched(
  latch: Reading | undefined,
  reading: Reading | undefined,
  now: number,
): Reading | undefined {
  const seen = reading?.account !== undefined && reading.account === latch?.account ? reading.windows : [];
  return keeping(
    latch,
    ({ name, resetsAt }) =>
      resetsAt > now && !seen.some((next) => next.name === name && next.resetsAt > resetsAt + RESET_JITTER),
  );
}

/** A waiver ends once its window shows room again, so that filling a raised limit is a new pause. */
export function stillWaived(
  waiver: Reading | undefined,
  withRoom: readonly UsageWindow[],
  now: number,
): Reading | undefined {
  return keeping(
    waiver,
    (window) => window.resetsAt > now && !withRoom.some((other) => isSameWindow(window, other)),
  );
}

/** Both sets of tripped windows, each with its later reset. Another account's are not taken in. */
export function joined(held: Reading | undefined, added: Reading | undefined): Reading | undefined {
  if (held === undefined || added === undefined || differ(held.account, added.account)) return held ?? added;
  const later = added.windows.filter(
    ({ name, resetsAt }) => !held.windows.some((old) => old.name === name && old.resetsAt >= resetsAt),
  );
  const kept = held.windows.filter(({ name }) => !later.some((window) => window.name === name));
  return { ...held, account: held.account ?? added.account, windows: [...kept, ...later] };
}

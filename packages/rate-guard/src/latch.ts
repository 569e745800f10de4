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

export function isSameWindow(one: UsageWindow, other: UsageWindow): boolean {
  return one.name === other.name && Math.abs(one.resetsAt - other.resetsAt) <= RESET_JITTER;
}

/**
 * The latched windows that have not reset, and that the same account has not shown another in place of:
 * a later one, or a current one with room. An account has one at a time, so ours was then not its own.
 */
export function stillLatched(
  latch: Reading | undefined,
  reading: Reading | undefined,
  withRoom: readonly UsageWindow[],
  now: number,
): Reading | undefined {
  const seen = reading?.account !== undefined && reading.account === latch?.account ? reading.windows : [];
  const replaces = (next: UsageWindow, held: UsageWindow): boolean =>
    next.name === held.name &&
    !isSameWindow(next, held) &&
    (next.resetsAt > held.resetsAt || (next.resetsAt > now && withRoom.includes(next)));
  return keeping(latch, (held) => held.resetsAt > now && !seen.some((next) => replaces(next, held)));
}

/** The tripped windows that have neither reset nor shown room, after which filling up is a new pause. */
export function stillFull(
  tripped: Reading | undefined,
  withRoom: readonly UsageWindow[],
  now: number,
): Reading | undefined {
  return keeping(
    tripped,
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

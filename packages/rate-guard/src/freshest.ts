// An idle session's status line repeats its last figures under a new time, and names no account. So the
// age of a figure is told from the figure itself, and from what its session reported before.
import { isSameWindow } from "./latch.ts";
import type { UsageWindow } from "./snapshot.ts";

/** Whether the session has nothing new. A window that has reset may have been dropped. */
export function isRepeat(
  reported: readonly UsageWindow[],
  before: readonly UsageWindow[] | undefined,
): boolean {
  return before !== undefined && reported.every((window) => includes(before, window));
}

/** Of each window, the fresher of the reported and the stored figure. Both are of one account. */
export function freshestWindows(
  reported: readonly UsageWindow[],
  stored: readonly UsageWindow[],
  before: readonly UsageWindow[] | undefined,
  now: number,
): UsageWindow[] {
  const replaces = (next: UsageWindow, held: UsageWindow): boolean => {
    if (before !== undefined && includes(before, next)) return false;
    if (!isSameWindow(next, held))
      return next.resetsAt > held.resetsAt || (before !== undefined && next.resetsAt > now);
    // Usage falls only when a limit is raised or reset, and then a session sees its own figure fall.
    const hasFallen = before?.some((own) => isSameWindow(own, next) && own.used > next.used) === true;
    return next.used >= held.used || hasFallen;
  };
  const kept = stored.filter(
    (held) => !reported.some((next) => next.name === held.name && replaces(next, held)),
  );
  return [...kept, ...reported.filter(({ name }) => !kept.some((held) => held.name === name))];
}

function includes(windows: readonly UsageWindow[], { name, used, resetsAt }: UsageWindow): boolean {
  return windows.some((other) => other.name === name && other.used === used && other.resetsAt === resetsAt);
}

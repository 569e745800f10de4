import type { UsageWindow, WindowName } from "./snapshot.ts";

const LABELS: Readonly<Record<WindowName, string>> = { five_hour: "5h", seven_day: "7d" };

/** `5h 42% · 7d 10%`. Rounded down, so that 89.6 does not look like a pause at 90. */
export function usageLine(windows: readonly UsageWindow[]): string {
  return windows.map(({ name, used }) => `${LABELS[name]} ${Math.floor(used)}%`).join(" · ");
}

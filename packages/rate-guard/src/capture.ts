import { isJsonObject, type JsonObject } from "@watchbill/shared/json";
import { formatSeconds, MINUTE, parseTimestamp, SECOND } from "@watchbill/shared/time";
import { asEmail, fieldOf, plausibleWindows, type UsageWindow, WINDOW_NAMES } from "./snapshot.ts";

const REWRITE_UNCHANGED_AFTER = 5 * MINUTE;
const REWRITE_FRACTIONS_AFTER = 30 * SECOND;

/** The snapshot for one input of the status line. Paths, costs and the rest of the input stay out. */
export function capture(input: JsonObject, now: number): JsonObject {
  const windows = reportedWindows(input);
  return {
    captured_at: formatSeconds(now),
    session_id: input.session_id,
    session_name: input.session_name,
    ...Object.fromEntries(accountEntries(input)),
    rate_limits: windows.length > 0 ? Object.fromEntries(windows) : undefined,
  };
}

/** The snapshot with these windows in place of its own of the same names. */
export function withWindows(snapshot: JsonObject, windows: readonly UsageWindow[]): JsonObject {
  const given = windows.map(({ name, used, resetsAt }) => [
    name,
    { used_percentage: used, resets_at: resetsAt / SECOND },
  ]);
  return { ...snapshot, rate_limits: Object.fromEntries([...reportedWindows(snapshot), ...given]) };
}

/** Whatever tells the snapshot's account from another. */
export function accountOf(snapshot: JsonObject): string | undefined {
  if (!namesAccount(snapshot)) return undefined;
  return asEmail(fieldOf(snapshot, "account", "email")) ?? JSON.stringify(accountEntries(snapshot));
}

export function namesAccount(snapshot: JsonObject): boolean {
  return accountEntries(snapshot).length > 0;
}

/** A new whole percent is written at once, since the reading that trips a pause may be a session's last. */
export function isWorthWriting(next: JsonObject, stored: JsonObject | undefined, now: number): boolean {
  if (stored === undefined) return true;
  if (reportedWindows(next).length === 0 && reportedWindows(stored).length > 0) return false;
  const age = now - (parseTimestamp(stored.captured_at) ?? 0);
  if (age < 0 || age >= REWRITE_UNCHANGED_AFTER) return true;
  const precision = age < REWRITE_FRACTIONS_AFTER ? Math.floor : Number;
  const gist = (snapshot: JsonObject): string =>
    JSON.stringify([
      plausibleWindows(snapshot, now).map((window) => ({ ...window, used: precision(window.used) })),
      reportedWindows(snapshot).length,
      namesAccount(next) && accountEntries(snapshot),
    ]);
  return gist(next) !== gist(stored);
}

function accountEntries(source: JsonObject): [string, unknown][] {
  return Object.entries(source).filter(([key]) => key.includes("account"));
}

function reportedWindows(source: JsonObject): [string, JsonObject][] {
  return WINDOW_NAMES.flatMap((name) => {
    const window = fieldOf(source, "rate_limits", name);
    if (!isJsonObject(window)) return [];
    return [[name, { used_percentage: window.used_percentage, resets_at: window.resets_at }]];
  });
}

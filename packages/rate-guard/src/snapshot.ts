// The status line's last report of usage. Each field is judged alone, so one bad value spoils only itself.
import { isJsonObject, type JsonObject } from "@watchbill/shared/json";
import { DAY, MINUTE, parseTimestamp, SECOND } from "@watchbill/shared/time";

export const WINDOW_NAMES = ["five_hour", "seven_day"] as const;

export type WindowName = (typeof WINDOW_NAMES)[number];

export interface UsageWindow {
  name: WindowName;
  /** From 0 to 100. */
  used: number;
  resetsAt: number;
}

/** What a fresh snapshot says that can be believed. */
export interface Reading {
  capturedAt: number;
  /** Tells accounts apart: an address as it is read, and a digest once it is judged or stored. */
  account?: string | undefined;
  windows: UsageWindow[];
}

/** Why a snapshot says nothing. */
export type NoReading = "no_snapshot" | "unreadable_snapshot" | "stale_snapshot" | "no_windows";

/** How far ahead of our clock another writer's may be. */
export const CLOCK_SLACK: number = MINUTE;

const FRESH_FOR = 10 * MINUTE;
const EARLIEST_RESET = -10 * MINUTE;
const LATEST_RESET = 8 * DAY;

export function readingOf(snapshot: unknown, now: number): Reading | NoReading {
  if (snapshot === undefined) return "no_snapshot";
  const capturedAt = parseTimestamp(fieldOf(snapshot, "captured_at"));
  if (capturedAt === undefined || capturedAt > now + CLOCK_SLACK) return "unreadable_snapshot";
  if (now - capturedAt > FRESH_FOR) return "stale_snapshot";
  const windows = plausibleWindows(snapshot, now);
  if (windows.length === 0) return "no_windows";
  return { capturedAt, account: asEmail(fieldOf(snapshot, "account", "email")), windows };
}

/** The believable windows of a snapshot, or of the status line's input, which has the same shape. */
export function plausibleWindows(source: unknown, now: number): UsageWindow[] {
  return WINDOW_NAMES.flatMap((name) => {
    const used = fieldOf(source, "rate_limits", name, "used_percentage");
    const resetSeconds = fieldOf(source, "rate_limits", name, "resets_at");
    if (typeof used !== "number" || typeof resetSeconds !== "number") return [];
    const resetsAt = resetSeconds * SECOND;
    const inRange = used >= 0 && used <= 100;
    const inReach = resetsAt >= now + EARLIEST_RESET && resetsAt <= now + LATEST_RESET;
    return inRange && inReach ? [{ name, used, resetsAt }] : [];
  });
}

export function asEmail(value: unknown): string | undefined {
  if (typeof value !== "string" || !value.includes("@")) return undefined;
  return /^(?:[ !#-[\]-~]|\P{ASCII}){3,254}$/u.test(value) ? value : undefined;
}

export function fieldOf(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isJsonObject(parent) ? parent[key] : undefined), value);
}

/** The fields of a JSON object, or none. A parser's message is dropped: it may quote an address. */
export function fieldsIn(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isJsonObject(value) ? value : {};
  } catch {
    return {};
  }
}

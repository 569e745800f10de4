// Instants and durations are milliseconds everywhere; text appears only in files and output.

export const SECOND = 1000;
export const MINUTE: number = 60 * SECOND;
export const HOUR: number = 60 * MINUTE;
export const DAY: number = 24 * HOUR;

/** The stored form: UTC as `+00:00`, with six fraction digits, or none when they are all zero. */
export function formatTimestamp(instant: number): string {
  const iso = new Date(instant).toISOString();
  return iso.endsWith(".000Z") ? `${iso.slice(0, -5)}+00:00` : `${iso.slice(0, -1)}000+00:00`;
}

/** UTC as `Z`, in whole seconds, for formats whose other readers parse nothing finer. */
export function formatSeconds(instant: number): string {
  return new Date(instant).toISOString().replace(/\.\d+Z$/, "Z");
}

/** The day in UTC: `2026-03-02`. */
export function formatDate(instant: number): string {
  return new Date(instant).toISOString().slice(0, 10);
}

const ISO_TIME =
  /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

/** Most stored times, which `Date.parse` reads rightly: whole milliseconds, on a day that its month always has. */
const PLAIN_TIME = /^2\d{3}-(?!02-(?:29|3)|(?:0[469]|11)-31)\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3}000)?\+00:00$/;

/** Reads an ISO 8601 time, to the microsecond. One without an offset is UTC. */
export function parseTimestamp(text: unknown): number | undefined {
  if (typeof text !== "string") return undefined;
  if (PLAIN_TIME.test(text)) return Date.parse(text) || undefined;
  const match = ISO_TIME.exec(text.trim());
  if (match === null) return undefined;
  const [, date = "", day, clock = "00:00", seconds = "00", fraction = "0", zone = "Z"] = match;
  // Date.parse would roll 30 February over into March.
  if (new Date(date).getUTCDate() !== Number(day)) return undefined;
  const offset = zone === "Z" ? zone : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
  const instant = Date.parse(`${date}T${clock}:${seconds}${offset}`) + Number(`0.${fraction}`) * SECOND;
  return Number.isNaN(instant) ? undefined : instant;
}

/** Whether an ISO 8601 time says which zone it is in. */
export function hasOffset(text: string): boolean {
  return ISO_TIME.exec(text.trim())?.[6] !== undefined;
}

/** A rough age for a person: `45s`, `12m`, `3h`, `9d`. */
export function formatAge(duration: number): string {
  if (duration >= 2 * DAY) return `${Math.floor(duration / DAY)}d`;
  if (duration >= HOUR) return `${Math.floor(duration / HOUR)}h`;
  if (duration >= MINUTE) return `${Math.floor(duration / MINUTE)}m`;
  return `${Math.max(0, Math.floor(duration / SECOND))}s`;
}

/** A span of time that includes both ends. */
export interface Window {
  since: number;
  until: number;
}

/** False for a stored time that cannot be read. */
export function isWithin({ since, until }: Window, time: unknown): boolean {
  const instant = parseTimestamp(time);
  return instant !== undefined && instant >= since && instant <= until;
}

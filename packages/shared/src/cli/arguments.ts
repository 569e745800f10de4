// Parsers for option values. Commander puts the option's name and the given value before each message.
import { InvalidArgumentError } from "commander";
import { DAY, HOUR, MINUTE, parseTimestamp, SECOND } from "../time.ts";

/** For an option that is repeated to make a list. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function integer(
  least: number = Number.MIN_SAFE_INTEGER,
  most: number = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    const value = /^[+-]?\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const from = least > Number.MIN_SAFE_INTEGER ? ` from ${least}` : "";
    const to = most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : "";
    throw new InvalidArgumentError(`Expected a whole number${from}${to}.`);
  };
}

/** A number of seconds, fractions allowed. The result is in seconds too. */
export function seconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("Expected a number of seconds, such as 30 or 0.5.");
}

const UNITS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** `90s`, `30m`, `4h` or `2d`, as milliseconds. */
export function duration(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*([a-z])$/.exec(text.trim()) ?? [];
  const scale = UNITS[unit];
  if (scale === undefined) throw new InvalidArgumentError("Expected a duration, such as 90s, 30m, 4h or 2d.");
  return Number(amount) * scale;
}

/** An ISO 8601 time, as milliseconds. One without an offset is UTC. */
export function instant(text: string): number {
  const value = parseTimestamp(text);
  if (value !== undefined) return value;
  throw new InvalidArgumentError("Expected an ISO 8601 time, such as 2026-03-02T09:15:00Z.");
}

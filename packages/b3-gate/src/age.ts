import { hasOffset, MINUTE, parseTimestamp, SECOND } from "@watchbill/shared/time";

const CLOCK_SKEW = 5 * MINUTE;

export type Age =
  { age_seconds: number; age_state: "parsed" } | { age_seconds: null; age_state: "absent" | "unparseable" };

/** A stored time. One without an offset could be in any zone, so it is not a time at all. */
export function zonedInstant(stored: unknown): number | undefined {
  return typeof stored === "string" && hasOffset(stored) ? parseTimestamp(stored) : undefined;
}

export function ageOf(investigatedAt: unknown, now: number): Age {
  if ((investigatedAt ?? "") === "") return { age_seconds: null, age_state: "absent" };
  const instant = zonedInstant(investigatedAt);
  if (instant === undefined) return { age_seconds: null, age_state: "unparseable" };
  return { age_seconds: Number(((now - instant) / SECOND).toFixed(6)), age_state: "parsed" };
}

/** There is no maximum age: git says whether a proposal is out of date. */
export function whyAgeIsDoubtful(age: Age): string | undefined {
  if (age.age_state !== "parsed") {
    return `age_state is ${age.age_state}: investigated_at must be an ISO 8601 time with an offset`;
  }
  if (-age.age_seconds * SECOND <= CLOCK_SKEW) return undefined;
  return `age_state is parsed, but investigated_at is ${Math.round(-age.age_seconds)} seconds in the future`;
}

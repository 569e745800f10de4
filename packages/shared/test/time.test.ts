import fc from "fast-check";
import { expect, test } from "vitest";
import { formatTimestamp, hasOffset, parseTimestamp } from "../src/time.ts";

test("timestamps round-trip in the stored form", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (instant) => {
      expect(formatTimestamp(instant)).toMatch(/T\d\d:\d\d:\d\d(\.\d{6})?\+00:00$/);
      expect(parseTimestamp(formatTimestamp(instant))).toBe(instant);
    }),
  );
});

test("a time without an offset is UTC, and an impossible one is unreadable", () => {
  const spellings = [
    "2026-03-02T09:15:00",
    "2026-03-02 09:15",
    "2026-03-02T11:15:00+02:00",
    "2026-03-02T03:45:00-0530",
  ];
  expect(new Set(spellings.map(parseTimestamp))).toEqual(new Set([Date.UTC(2026, 2, 2, 9, 15)]));
  expect(spellings.map(hasOffset)).toEqual([false, false, true, true]);
  for (const text of ["2026-02-30T00:00:00Z", "2026-03-02T25:00:00Z", "March 2", "", null]) {
    expect(parseTimestamp(text)).toBeUndefined();
  }
});

import { DAY, formatSeconds, HOUR, MINUTE } from "@watchbill/shared/time";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judge, type Memory, resumed } from "../src/advice.ts";
import { asEmail, readingOf } from "../src/snapshot.ts";
import { ONE, TWO } from "./helpers.ts";

const NOW = Date.UTC(2026, 2, 2, 9);
const window = (used_percentage: unknown, after: number) => ({
  used_percentage,
  resets_at: (NOW + after) / 1000,
});
const snapshot = (five: unknown, seven: unknown, email?: string, at = 0) => ({
  captured_at: formatSeconds(NOW + at),
  account: { email },
  rate_limits: { five_hour: window(five, HOUR), seven_day: window(seven, DAY) },
});

const fiveHour = (used: number, resetsAfter: number, email?: string, at = 0) => ({
  ...snapshot(0, 0, email, at),
  rate_limits: { five_hour: window(used, resetsAfter) },
});

/** A run of checks that share a memory. Times are offsets from NOW. */
function checks(since?: number) {
  let memory: Memory = {};
  return (
    stored: unknown,
    { at = 0, account = undefined as string | undefined, stops = [] as number[], resume = false } = {},
  ) => {
    const evidence = {
      reading: readingOf(stored, NOW + at),
      account,
      stops: stops.map((stop) => NOW + stop),
    };
    const judged = judge(evidence, memory, { threshold: 90, backoff: 15 * MINUTE, since }, NOW + at);
    memory = resume ? resumed(judged.memory, NOW + at) : judged.memory;
    const { advice } = judged;
    return advice.decision === "pause" ? [advice.reason, advice.until - NOW] : [advice.reason];
  };
}

test.for([
  [89.9, 89.9, ["under_threshold"]],
  [90, 10, ["threshold", HOUR]],
  [10, 100, ["threshold", DAY]],
  [95, 95, ["threshold", DAY]],
  [95, 101, ["threshold", HOUR]],
  ["95", 10, ["under_threshold"]],
  [-1, null, ["no_windows"]],
] as const)("windows at %j and %j give %j", ([five, seven, expected]) => {
  expect(checks()(snapshot(five, seven))).toEqual(expected);
});

test.for([
  [8 * DAY, ["threshold", 8 * DAY]],
  [8 * DAY + 1000, ["no_windows"]],
  [-10 * MINUTE, ["under_threshold"]],
  [-10 * MINUTE - 1000, ["no_windows"]],
] as const)("a full window that resets after %i ms gives %j", ([after, expected]) => {
  expect(checks()({ ...snapshot(0, 0), rate_limits: { five_hour: window(99, after) } })).toEqual(expected);
});

test.for([
  [-10 * MINUTE, "threshold"],
  [-10 * MINUTE - 1000, "stale_snapshot"],
  [5 * MINUTE, "unreadable_snapshot"],
] as const)("a snapshot from %i ms gives %s", ([at, reason]) => {
  expect(checks()(snapshot(95, 0, ONE, at))[0]).toBe(reason);
});

test("no value in a snapshot throws or invents a pause", () => {
  const windows = fc.record({ used_percentage: fc.oneof(fc.jsonValue(), fc.integer({ min: 80, max: 110 })) });
  fc.assert(
    fc.property(windows, fc.jsonValue(), ({ used_percentage: used }, junk) => {
      const rate_limits = { five_hour: window(used, HOUR), seven_day: junk };
      const full = typeof used === "number" && used >= 90 && used <= 100;
      expect(checks()({ ...snapshot(0, 0), account: junk, rate_limits })[1]).toBe(full ? HOUR : undefined);
      expect(checks()(junk)).toEqual(["unreadable_snapshot"]);
    }),
  );
});

test("an address has an @, a sane length and nothing that needs escaping", () => {
  const bad = ["ab.c", "@a", 'a"@b', "a\\@b", "a@b\n", "a@\x7f", `a@${"b".repeat(253)}`, 7];
  expect(bad.filter(asEmail)).toEqual([]);
  expect(asEmail(`é@${"\u{1f980}".repeat(252)}`)).toBeDefined();
});

describe("once latched", () => {
  const tripped = snapshot(95, 10, ONE);
  const later = 20 * MINUTE;

  test.for([
    ["the snapshot goes stale", tripped, ONE, ["latched", HOUR]],
    ["the snapshot goes", undefined, ONE, ["latched", HOUR]],
    ["the login cannot be read", snapshot(1, 1, TWO, later), undefined, ["latched", HOUR]],
    ["an unattributed reading is low", snapshot(1, 1, undefined, later), ONE, ["latched", HOUR]],
    ["another account's reading is low", snapshot(1, 1, TWO, later), ONE, ["latched", HOUR]],
    ["the tripped window turns absurd", snapshot(-5, 1, ONE, later), ONE, ["latched", HOUR]],
    ["the other window trips", snapshot(95, 95, ONE, later), ONE, ["threshold", DAY]],
    ["an idle session repeats a lower reading", snapshot(1, 1, ONE, later), ONE, ["latched", HOUR]],
    ["a low reading resets a moment later", fiveHour(1, HOUR + MINUTE, ONE, later), ONE, ["latched", HOUR]],
    ["a full reading resets sooner", fiveHour(95, HOUR / 2, ONE, later), ONE, ["latched", HOUR]],
    ["a low reading resets sooner", fiveHour(1, HOUR / 2, ONE, later), ONE, ["latched", HOUR]],
    ["a low reading is of a past window", fiveHour(1, later - MINUTE, ONE, later), ONE, ["latched", HOUR]],
    ["the window has rolled over", fiveHour(1, 5 * HOUR, ONE, later), ONE, ["under_threshold"]],
    ["the next window is full too", fiveHour(95, 5 * HOUR, ONE, later), ONE, ["threshold", 5 * HOUR]],
    ["a rollover is unattributed", fiveHour(1, 5 * HOUR, undefined, later), ONE, ["latched", HOUR]],
    ["a new account has room", snapshot(1, 1, TWO, later), TWO, ["under_threshold"]],
    ["a new account is full too", snapshot(1, 95, TWO, later), TWO, ["threshold", DAY]],
    ["a new account has no reading", snapshot(95, 1, ONE, later), TWO, ["account_switched"]],
    ["a new account's reading is unattributed", snapshot(95, 1, undefined, later), TWO, ["account_switched"]],
  ] as const)("%s", ([, stored, account, expected]) => {
    const check = checks();
    check(tripped, { account: ONE });
    expect(check(stored, { at: later, account })).toEqual(expected);
    expect(check(stored, { at: later + 1000, account })[1]).toBe(expected[1]);
  });

  test("the pause ends at the reset, and stops from before then are history", () => {
    const check = checks();
    check(tripped);
    const stops = [HOUR - MINUTE];
    expect(check(tripped, { at: HOUR - 1, stops })).toEqual(["latched", HOUR]);
    expect(check(tripped, { at: HOUR, stops })).toEqual(["stale_snapshot"]);
    expect(check(tripped, { at: HOUR + MINUTE, stops: [HOUR + MINUTE] })).toEqual([
      "stop_event",
      76 * MINUTE,
    ]);
  });

  test("the old account's window pauses a new one, until that shows a window of its own", () => {
    const check = checks();
    check(tripped, { account: ONE });
    const asTwo = (stored: unknown) => check(stored, { account: TWO });
    expect(asTwo(snapshot(95, 10, TWO))).toEqual(["threshold", HOUR]);
    expect(asTwo(fiveHour(5, HOUR / 2, TWO))).toEqual(["under_threshold"]);
    expect(asTwo(fiveHour(95, HOUR, TWO))).toEqual(["other_account"]);
    expect(asTwo(snapshot(95, 99, TWO))).toEqual(["threshold", DAY]);
  });

  test("without an account there is no switch to see", () => {
    const check = checks();
    check(snapshot(95, 10), { account: ONE });
    expect(check(snapshot(1, 1, TWO, later), { at: later, account: TWO })).toEqual(["latched", HOUR]);
  });

  test("a window that trips in an unattributed reading is latched too", () => {
    const check = checks();
    check(tripped);
    check(snapshot(95, 95, undefined, later), { at: later });
    expect(check(undefined, { at: 2 * HOUR })).toEqual(["latched", DAY]);
  });

  test.for([
    ["the window is still full", snapshot(99, 10, ONE, later), {}, ["resumed"]],
    ["an earlier stop is history", undefined, { stops: [-MINUTE] }, ["no_snapshot"]],
    ["a later stop pauses", snapshot(99, 10, ONE, later), { stops: [later] }, ["stop_event", 35 * MINUTE]],
    ["the other window pauses", snapshot(99, 95, ONE, later), {}, ["threshold", DAY]],
    ["the next window pauses", fiveHour(95, 5 * HOUR, ONE, later), {}, ["threshold", 5 * HOUR]],
    ["another account pauses", snapshot(95, 10, TWO, later), { account: TWO }, ["threshold", HOUR]],
  ] as const)("and resumed, %s", ([, stored, evidence, expected]) => {
    const check = checks();
    check(tripped, { resume: true });
    expect(check(stored, { at: later, ...evidence })).toEqual(expected);
  });

  test("and resumed, a raised limit that fills up pauses again", () => {
    const check = checks();
    check(tripped, { resume: true });
    expect(check(snapshot(40, 10, ONE))).toEqual(["under_threshold"]);
    expect(check(tripped)).toEqual(["threshold", HOUR]);
  });
});

test("a full snapshot of an account that was left starts no pause", () => {
  expect(checks()(snapshot(95, 10, ONE), { account: TWO })).toEqual(["other_account"]);
});

test("stops count only while usage is unknown, and only if they are new", () => {
  const stops = [-2 * MINUTE, -HOUR, DAY];
  expect(checks()(undefined, { stops })).toEqual(["stop_event", 13 * MINUTE]);
  expect(checks()(undefined, { stops, at: 13 * MINUTE })).toEqual(["no_snapshot"]);
  expect(checks(NOW - MINUTE)(undefined, { stops })).toEqual(["no_snapshot"]);
  expect(checks()(snapshot(10, 10), { stops })).toEqual(["under_threshold"]);
});

import { spacedJson } from "@watchbill/shared/json";
import { parseLeaseBody } from "@watchbill/shared/schemas/lease";
import fc from "fast-check";
import { expect, test } from "vitest";
import { safeName } from "../src/index.ts";
import { isStale, LEASE_TTL, reachOf } from "../src/staleness.ts";

const body = { session_slug: "s", pid: 7, start_ts: "", record_slug: "" };

test("any body that we write reads back", () => {
  const text = fc.string({ unit: "binary" });
  const bodies = fc.record({
    session_slug: text,
    pid: fc.maxSafeInteger(),
    start_ts: text,
    record_slug: text,
  });
  fc.assert(
    fc.property(bodies, (written) => void expect(parseLeaseBody(spacedJson(written))).toEqual(written)),
  );
});

test.for(['"pid": true', '"pid": "7"', '"pid": 7.0', '"pid": 7e0', '"x": 7', '"pid": 7, "record_slug": 1'])(
  "a body with %s is corrupt",
  (fields) => expect(parseLeaseBody(`{"session_slug": "s", "start_ts": "", ${fields}}`)).toBeUndefined(),
);

test("a null link and extra keys are accepted", () => {
  const text =
    '{"session_slug": "s", "pid": 7, "start_ts": "", "record_slug": null, "host": 1, "x": 1.5}\r\n';
  expect(parseLeaseBody(text)).toEqual(body);
});

test("a safe name is one file name, with a character for each code point", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (name) => {
      expect(safeName(name)).toMatch(new RegExp(`^[A-Za-z0-9._#-]{${[...name].length}}$`));
    }),
  );
});

test.for([
  ["alive", undefined, false, false],
  ["alive", 6, false, false],
  ["dead", undefined, false, true],
  ["dead", 6, true, true],
  ["shared-host", undefined, false, true],
  ["unknown", undefined, false, true],
  ["unknown", 6, false, true],
] as const)(
  "a %s holder with runner %s: stale at the TTL %s, after it %s",
  ([liveness, runner_pid, at, after]) => {
    const lease = { name: "w", body: { ...body, runner_pid }, liveness };
    expect([LEASE_TTL, LEASE_TTL + 1].map((age) => isStale({ ...lease, age }))).toEqual([at, after]);
  },
);

const here = { host: "h", boot_id: "b", pid_namespace: "n" };

test.for([
  [{}, "here"],
  [{ ...here, host: "renamed" }, "here"],
  [{ ...here, boot_id: "old" }, "earlier-boot"],
  [{ ...here, boot_id: "other", host: "other" }, "elsewhere"],
  [{ ...here, pid_namespace: "container" }, "elsewhere"],
  [{ host: "a-mac" }, "elsewhere"],
] as const)("a pid from %j is %s", ([stored, reach]) => expect(reachOf(stored, here)).toBe(reach));

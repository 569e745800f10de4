import { HOUR, MINUTE } from "@watchbill/shared/time";
import { OUTSIDER, timestamp } from "@watchbill/testkit/github/index";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { activeLease, formatLease, holdingLease, parseLease } from "../src/lease.ts";

describe("lease comments", () => {
  const NOW = Date.UTC(2026, 2, 2, 9);
  const record = (fields) => ({
    holder: "op",
    acquired_at: timestamp(NOW),
    renewed_at: timestamp(NOW),
    ttl_hours: 1,
    ...fields,
  });
  const comment = (id, fields = {}, footer = "") => ({
    id,
    body: formatLease({ record: record(fields), footer }),
    user: { login: "op" },
    author_association: "MEMBER",
  });

  test("any session id, unknown key and footer survive", () => {
    const awkward = fc.string({ unit: fc.constantFrom(" -->", '"', "\n", "\\", "a", "}") });
    fc.assert(
      fc.property(awkward, awkward, (session_id, footer) => {
        const fields = { session_id, later: 1 };
        expect(parseLease(comment(1, fields, footer))).toEqual({ id: 1, record: record(fields), footer });
      }),
    );
  });

  test.each([
    [{}, HOUR - 1, true],
    [{}, HOUR, false],
    [{ ttl_minutes: 30 }, HOUR, true],
    [{ superseded_at: timestamp(NOW) }, 0, false],
    [{ ttl_hours: 169 }, 0, false],
    [{}, -5 * MINUTE, true],
    [{}, -6 * MINUTE, false],
    [{ renewed_at: "soon" }, 0, false],
  ])("%j after %d ms is live: %s", (fields, elapsed, live) => {
    expect(holdingLease([comment(1, fields)], NOW + elapsed) !== undefined).toBe(live);
  });

  test("the earliest live lease holds, the newest is active, and an outsider's is neither", () => {
    const outside = { user: { login: OUTSIDER }, author_association: "CONTRIBUTOR" };
    const app = { user: { login: "lane[bot]", type: "Bot" }, author_association: "NONE" };
    const comments = [
      { ...comment(1), ...outside },
      { ...comment(2), ...app },
      comment(3, { ttl_hours: 0 }),
      { ...comment(4), ...outside },
    ];
    expect(holdingLease(comments, NOW).id).toBe(2);
    expect(activeLease(comments).id).toBe(3);
  });
});

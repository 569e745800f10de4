import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { countShadowRulings } from "@watchbill/shared/shadow-rulings";
import { sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { record, stored } from "./records.ts";

const CLASS = "risk_identified_branch_behind_main";
const WEEK = { since: Date.parse("2026-03-01T00:00:00Z"), until: Date.parse("2026-03-08T00:00:00Z") };
const marker = (changes = {}) =>
  `x_shadow_ruling: ${JSON.stringify({ class: CLASS, proposed_action: "resume", evidence: "rc=0", confidence: 1, ...changes })}`;
const ruled = (changes = {}, id = "esc-1-1") =>
  record(id, {
    status: "resolved",
    resolved_at: "2026-03-04T12:00:00",
    resolved_by: "interactive",
    resolution_action: "resume",
    triage_note: `probe\r\n${marker()}\r\n`,
    ...changes,
  });
const count = (records) =>
  countShadowRulings(
    records.map((one) => escalationSchema.parse(one)),
    WEEK,
  );

function bucketsOf({ classes, gated_stamps, self_resolved, rejected_stamps, unresolved_lifetime }) {
  const { agreed, diverged, not_comparable, non_human_resolver } = classes[0] ?? {};
  const all = {
    agreed,
    diverged,
    not_comparable,
    non_human_resolver,
    gated_stamps,
    self_resolved,
    rejected_stamps,
    unresolved_lifetime,
  };
  return Object.entries(all).flatMap(([name, times = 0]) => Array(times).fill(name));
}

const CASES = [
  [{}, "agreed"],
  [{ resolved_at: "2026-03-01T00:00:00Z" }, "agreed"],
  [{ resolved_at: "2026-03-08T01:00:00+01:00" }, "agreed"],
  [{ triage_note: `x_shadow_ruling: {\n${marker()}` }, "agreed"],
  [{ resolved_at: "2026-03-08T00:00:00.001Z", triage_note: "x_shadow_ruling:" }, undefined],
  [{ resolved_at: "soon" }, undefined],
  [{ triage_note: ` ${marker()}` }, undefined],
  [{ status: "pending", resolved_at: null, triage_note: "x_shadow_ruling: {" }, "unresolved_lifetime"],
  [{ triage_note: `${marker()}\nx_shadow_ruling: {`, category: "milestone_gate" }, "rejected_stamps"],
  ...[
    { extra: 1 },
    { confidence: true },
    { confidence: 1.1 },
    { evidence: "" },
    { proposed_action: "restart" },
  ].map((changes) => [{ triage_note: marker(changes) }, "rejected_stamps"]),
  [{ category: "milestone_check_failed", triaged_by: "interactive" }, "gated_stamps"],
  [{ agent_role: "orchestrator-deterministic" }, "gated_stamps"],
  [{ triaged_by: "interactive" }, "self_resolved"],
  [{ resolved_by: null }, "non_human_resolver"],
  [{ resolved_by: "l2-cascade:esc-2-1", resolution_action: null }, "non_human_resolver"],
  [{ resolution_action: null }, "not_comparable"],
  [{ triage_note: marker({ proposed_action: "file_task" }) }, "not_comparable"],
  [{ resolution_action: "abandon" }, "diverged"],
];

test("each record lands in the first bucket that fits, whatever is beside it", () => {
  for (const [changes, bucket] of CASES) {
    expect(bucketsOf(count([ruled(changes)]))[0], JSON.stringify(changes)).toBe(bucket);
  }
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...CASES)), (cases) => {
      const expected = cases.flatMap(([, bucket]) => bucket ?? []);
      expect(bucketsOf(count(cases.map(([changes]) => ruled(changes)))).sort()).toEqual(expected.sort());
    }),
  );
});

test.each([
  [9, 0, false],
  [10, 0, true],
  [19, 1, true],
  [18, 1, false],
])("%i agreed and %i diverged: adoption is %s", (agreed, diverged, met) => {
  const records = [
    ...Array(agreed).fill(ruled()),
    ...Array(diverged).fill(ruled({ resolution_action: "restart" })),
  ];
  expect(count(records).classes[0].meets_threshold).toBe(met);
});

test("reads root and archive, each id once, over the week up to --until", async () => {
  const box = sandbox({
    ...stored("q", ruled({ resolution_action: "close_only" })),
    ...stored(
      "q/archive/2026-03-04",
      ruled(),
      ruled({}, "esc-2-1"),
      ruled({ resolved_by: "auto-dismissed" }, "esc-3-1"),
    ),
  });
  const audit = (...args) => box.run("queue-audit", ["shadow-rulings", "--queue-dir", "q", ...args]);
  expect((await audit("--until", "2026-03-08", "--json")).json).toMatchObject({
    since: "2026-03-01T00:00:00+00:00",
    classes: [{ class: CLASS, agreed: 1, diverged: 1, total: 3, comparable: 2, agreement_rate: 0.5 }],
    resolver_tiers: { human: 2, "reaper-sweep": 1 },
  });
  expect((await audit("--until", "2026-03-08")).lines[1]).toMatch(/: 50\.0%, below the adoption threshold/);
  expect((await audit("--until", "2020-01-01")).lines.slice(1, 3)).toEqual([
    "no shadow rulings in window",
    "gated_stamps=0 self_resolved=0 rejected_stamps=0 unresolved_lifetime=0",
  ]);
  for (const bad of [
    ["--since", "2999-01-01"],
    ["--since", "Monday"],
    ["--queue-dir", "typo"],
  ]) {
    expect(await audit(...bad)).toMatchObject({ exitCode: 2, stdout: "" });
  }
});

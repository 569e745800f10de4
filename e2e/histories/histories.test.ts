import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { describeFailure, runHistory } from "./history.ts";
import { violationsIn } from "./invariants.ts";
import { Model } from "./model.ts";

const seed = process.env.WATCHBILL_TEST_SEED ?? "1";

needs("flock", "concurrent histories", () => {
  test("every invariant holds while processes are killed and stopped in the middle of their writes", async () => {
    const history = await runHistory({ seed, bursts: 32 });
    expect(history.violations, describeFailure(history)).toEqual([]);
    const struck = history.bursts.flat().flatMap(({ fault, struckAt }) => (struckAt ? fault.signal : []));
    expect(new Set(struck)).toEqual(new Set(["SIGKILL", "SIGSTOP"]));
    for (const kind of ["holds", "issued", "answered"]) expect(history.model.all(kind), kind).not.toEqual([]);
  });

  // A history ends at its first violation, which comes within a few bursts. The bound is for a blind checker.
  test.each([
    ["one holder a lease", ["claim"]],
    ["no id twice", ["file"]],
    ["no pin closed unacknowledged", ["pin", "resolve"]],
    ["one answer a question", ["resolve"]],
  ])("without the lock, it catches a breach of: %s", async (only, mix) => {
    const { violations } = await runHistory({ seed, bursts: 100, mixes: [mix], locks: false, only });
    expect(violations).not.toEqual([]);
  });
});

// This one rests on the order of writes and not on a lock, so its breach has to be made by hand.
test("it catches a decision that is reaped while its escalation is pending", () => {
  const files = {
    escalations: [{ id: "esc-7-1", status: "pending", members: [], pin_declared_by: [] }],
    decisions: [{ id: "shop-esc-7-1", escalation_id: "esc-7-1", state: "answered" }],
    excluded: [],
  };
  expect(violationsIn({ model: new Model(), events: [], files })).toMatchObject([
    { invariant: "no decision reaped while its escalation is pending" },
  ]);
});

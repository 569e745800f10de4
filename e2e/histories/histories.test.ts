import { needs } from "@watchbill/testkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { INVARIANTS } from "./asking/oracle.ts";
import { askingWorkload } from "./asking/workload.ts";
import { describeFailure, runHistory } from "./history.ts";
import { violationsIn } from "./queue/invariants.ts";
import { Model } from "./queue/model.ts";
import { queueWorkload } from "./queue/workload.ts";
import { Workers } from "./workers.ts";

const seed = process.env.WATCHBILL_TEST_SEED ?? "1";

function workersFor(flaw) {
  const script = { seed };
  beforeAll(async () => {
    script.workers = await Workers.build(flaw);
  });
  afterAll(() => script.workers?.dispose());
  return script;
}

function signalsThatStruck({ bursts }) {
  return new Set(bursts.flat().flatMap(({ fault, struckAt }) => (struckAt ? fault.signal : [])));
}

needs("flock", "concurrent histories", () => {
  describe("while processes are killed and stopped in the middle of their writes", () => {
    const script = workersFor();

    test("the queue and the leases keep every invariant", async () => {
      const rates = { kill: 0.2, fresh: 0, stop: 0.4 };
      const history = await runHistory(queueWorkload, { ...script, rates, bursts: 34 });
      expect(history.violations, describeFailure(history)).toEqual([]);
      expect(signalsThatStruck(history)).toEqual(new Set(["SIGKILL", "SIGSTOP"]));
      for (const kind of ["holds", "issued", "answered", "ran"])
        expect(history.workload.model.all(kind), kind).not.toEqual([]);
    });

    test("agents receive their own answers, in the wording that was seen", async () => {
      const rates = { kill: 0.06, fresh: 0, stop: 0.4 };
      const history = await runHistory(askingWorkload, { ...script, rates, bursts: 60 });
      expect(history.violations, describeFailure(history)).toEqual([]);
      expect(signalsThatStruck(history)).toEqual(new Set(["SIGKILL", "SIGSTOP"]));
      expect(Object.keys(history.workload.oracle.counts)).toEqual(
        expect.arrayContaining(["applied", "received"]),
      );
    });
  });

  // A history ends at its first violation, which comes early. The bounds are for a blind checker.
  const rates = { kill: 0, fresh: 0, stop: 0.5 };

  describe("without the lock", () => {
    const script = workersFor({
      file: "shared/src/lock/index.ts",
      from: /await acquire\(.*\);/,
      to: "() => {};",
    });

    test.each([
      ["one holder a lease", ["claim"]],
      ["no id twice", ["file"]],
      ["no pin closed unacknowledged", ["pin", "resolve"]],
      ["one answer a question", ["resolve"]],
    ])("it catches a breach of: %s", async (only, mix) => {
      const begin = (setting) => queueWorkload(setting, [mix]);
      expect((await runHistory(begin, { ...script, rates, only, bursts: 300 })).violations).not.toEqual([]);
    });
  });

  test.each([
    [
      "the session is ignored",
      INVARIANTS.own,
      {
        file: "session/asker.ts",
        from: "sessionKey(left) === sessionKey(right)",
        to: "left.worktree === right.worktree",
      },
    ],
    [
      "the wording is ignored",
      INVARIANTS.wording,
      { file: "escalations/src/wording.ts", from: /digest: sha256\(.*/, to: 'digest: "0123456789abcdef",' },
    ],
    [
      "answers are held back",
      INVARIANTS.offered,
      { file: "commands/answers.ts", from: "!ask?.collected", to: "ask?.collected" },
    ],
    [
      "answers are never marked",
      INVARIANTS.once,
      { file: "asking/collect.ts", from: "ask?.collected === null", to: "false" },
    ],
  ])("it notices when %s", async (_title, only, flaw) => {
    const workers = await Workers.build(flaw);
    onTestFinished(() => workers.dispose());
    const script = { seed, workers, only, rates: { ...rates, stop: 0 }, bursts: 1000 };
    const history = await runHistory(askingWorkload, script);
    expect(history.violations).not.toEqual([]);
  });
});

// These do not rest on a lock alone, so their breaches are made by hand.
test("it catches a decision that is reaped while its escalation is pending", () => {
  const stored = {
    escalations: [{ id: "esc-7-1", status: "pending", members: [], pin_declared_by: [] }],
    decisions: [{ id: "shop-esc-7-1", escalation_id: "esc-7-1", state: "answered" }],
    excluded: [],
  };
  expect(violationsIn({ model: new Model(), events: [], stored })).toMatchObject([
    { invariant: "no decision reaped while its escalation is pending" },
  ]);
});

test("it catches two commands under one lease", () => {
  const model = new Model();
  model.accept({ kind: "ran", token: 2, isAlone: false });
  expect(violationsIn({ model, events: [], stored: model.stored })).toMatchObject([
    { invariant: "one command at a time under a lease" },
  ]);
});

import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { askingWorkload } from "./asking/workload.ts";
import { describeFailure, runHistory } from "./history.ts";
import { queueWorkload } from "./queue/workload.ts";

const seed = process.env.WATCHBILL_TEST_SEED ?? "1";
// A verb leaves its connection to the end of its process, so there are no workers here.
const rates = { kill: 0.25, fresh: 0, stop: 0.3 };

needsPostgres("concurrent histories on PostgreSQL", (newDatabase) => {
  test("the queue and the leases keep every invariant", async () => {
    const history = await runHistory(queueWorkload, {
      seed,
      rates,
      bursts: 34,
      database: await newDatabase(),
    });
    expect(history.violations, describeFailure(history)).toEqual([]);
    expect(history.bursts.flat().map(({ struckAt }) => struckAt)).toContain("query");
    for (const kind of ["holds", "issued", "answered", "ran"])
      expect(history.workload.model.all(kind), kind).not.toEqual([]);
  }, 600_000);

  test("agents receive their own answers, in the wording that was seen", async () => {
    const history = await runHistory(askingWorkload, {
      seed,
      rates,
      bursts: 60,
      database: await newDatabase(),
    });
    expect(history.violations, describeFailure(history)).toEqual([]);
    expect(Object.keys(history.workload.oracle.counts)).toEqual(
      expect.arrayContaining(["applied", "received"]),
    );
  }, 600_000);
});

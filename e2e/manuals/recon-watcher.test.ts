import { sandbox } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, onTestFinished, test } from "vitest";
import { Agent, idsOf, queueFiles, stepsOf } from "./agent.ts";

const steps = stepsOf(
  "recon-watcher/SKILL.md",
  ...["where", "claim", "orphans", "drain", "show", "reap", "arm", "accept", "park", "decisions", "release"],
);

test("a cycle reaps the orphan, accepts and parks the rest, and wakes for the operator's ruling", async () => {
  const stalled = { level: 1, category: "reconciliation_stale_gate_backlog", project_id: "shop" };
  const box = sandbox({
    ...queueFiles("data/reconciliation/escalations", {
      "esc-64-1": stalled,
      "esc-65-1": stalled,
      "esc-recon-1": { level: 0, severity: "info", category: "recon_stale_run", dedupe_count: 3 },
    }),
    // The same id in the main queue is another record.
    ...queueFiles("data/escalations", { "esc-65-1": { status: "resolved" } }),
  });
  const tasks = new TaskStore(box.project, [
    { id: 64, status: "done" },
    { id: 65, status: "blocked" },
  ]);
  onTestFinished(() => tasks.connection.close());
  const agent = new Agent(box);
  expect(await agent.locate(steps.where)).toMatchObject({
    kind: "reconciliation",
    watcher_lease: "recon-watcher-shop",
  });
  expect((await agent.run(steps.claim)).lines[0]).toBe("decision=acquired");

  expect((await agent.run(steps.orphans)).json).toMatchObject({ reaped: 1, live: 1 });
  expect(idsOf((await agent.run(steps.drain)).json)).toEqual(["esc-65-1", "esc-recon-1"]);
  expect((await agent.run(steps.show, { ID: "esc-recon-1" })).json.dedupe_count).toBe(3);
  expect((await agent.run(steps.accept, { ID: "esc-recon-1" })).json.status).toBe("dismissed");
  await agent.run(steps.park, { ID: "esc-65-1" });
  expect((await agent.run(steps.reap)).stdout).toBe("");

  const watcher = await agent.arm(steps.arm);
  await agent.run("prepare-sitting brief; prepare-sitting answer '1=:Pass the gate'");
  const woken = (await watcher.finished).json;
  expect(woken).toMatchObject({
    id: "esc-65-1",
    amendments: [{ detail: expect.stringContaining("Pass the") }],
  });
  expect(woken.updated_at > woken.triaged_at, "the drain must not pass over it").toBe(true);
  expect((await agent.run(steps.decisions)).json).toMatchObject([
    { state: "answered", closing_evidence: expect.stringContaining("Pass the gate") },
  ]);

  tasks.put([{ id: 65, status: "done" }]);
  await agent.run(steps.orphans);
  expect((await agent.run(steps.drain)).json).toEqual([]);
  expect((await agent.run(steps.release)).lines).toEqual(["result=applied"]);
});

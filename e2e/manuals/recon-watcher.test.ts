import { sandbox } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, onTestFinished, test } from "vitest";
import { Agent, queueFiles, stepsOf } from "./agent.ts";

const { start, next, stop } = stepsOf("recon-watcher/SKILL.md", "start", "next", "stop");
const { accept, ask } = stepsOf("recon-watcher/closing.md", "accept", "ask");
const { park } = stepsOf("recon-watcher/parking.md", "park");
const { confirm, carriedOut } = stepsOf("recon-watcher/rulings.md", "confirm", "carriedOut");

test("a watch reaps the orphan, accepts and prepares the rest, and wakes for the operator's ruling", async () => {
  const stalled = { level: 1, category: "reconciliation_stale_gate_backlog", project_id: "shop" };
  const box = sandbox({
    ...queueFiles("data/reconciliation/escalations", {
      "esc-64-1": stalled,
      "esc-65-1": stalled,
      "esc-recon-1": { level: 0, severity: "info", category: "recon_stale_run" },
      "esc-recon-2": { level: 0, severity: "info", category: "recon_stale_run", dedupe_count: 3 },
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
  const started = (await agent.run(start)).json;
  expect(started).toMatchObject({ kind: "reconciliation", lease: "recon-watcher-shop" });
  agent.values.QUEUE = started.queue_dir;

  expect(await agent.next(next)).toMatchObject([{ id: "esc-65-1", playbook: "recon-watcher/parking.md" }]);
  await agent.run(park, { ID: "esc-65-1" });
  expect(await agent.next(next)).toMatchObject([{ id: "esc-recon-2", repeats: 3 }]);
  await agent.run(ask, { ID: "esc-recon-2" });
  await agent.run(accept, { ID: "esc-recon-1" });

  const waiting = agent.start(next);
  const brief = await agent.run("prepare-sitting brief; prepare-sitting answer '1=:Pass the gate'");
  expect(brief.stdout).toContain("Restart the stuck loop?");
  expect((await waiting.finished).json.items).toMatchObject([
    { kind: "answer", id: "esc-65-1", answer: expect.stringContaining("Pass the gate") },
  ]);
  expect((await agent.run(confirm)).stdout).toContain("Pass the gate");
  await agent.run(carriedOut, { ID: "esc-65-1" });
  expect(await agent.next(next)).toEqual([]);

  tasks.put([{ id: 65, status: "done" }]);
  expect(await agent.next(next)).toEqual([]);
  expect((await agent.show("esc-65-1")).resolution_class).toBe("moot-terminal-subject");
  expect((await agent.run(stop)).json).toMatchObject({ released: true, open: 1, notes: 1 });
});

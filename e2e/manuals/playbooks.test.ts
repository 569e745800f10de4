// The reference files of the escalation-watcher skill.
import { sandbox, serveOnLoopback } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, onTestFinished, test } from "vitest";
import { Agent, queueFiles } from "./agent.ts";
import { playbook, SKILL } from "./watcher.ts";

function watching(records, values = {}) {
  const agent = new Agent(sandbox(queueFiles("data/escalations", records)));
  Object.assign(
    agent.values,
    { ID: "esc-7-1", TASK: "7", QUEUE: agent.box.path("data/escalations") },
    values,
  );
  return agent;
}

test("a shadow ruling keeps the triage note, and is scored against the operator's answer", async () => {
  const { show, recheck } = playbook("investigating", "show", "recheck");
  const { stamp, count } = playbook("shadow-rulings", "stamp", "count");
  const agent = watching({ "esc-7-1": { options: ["Go on"], triage_note: "PARK: waits" } });
  await agent.run(recheck);
  await agent.run(stamp);
  expect((await agent.run(show)).json.triage_note).toMatch(/^PARK: waits\n.*probe.*\nx_shadow_ruling: .*$/);
  await agent.run("prepare-sitting brief; prepare-sitting answer 1=A");
  expect((await agent.run(`${count} --json`)).json).toMatchObject({
    rejected_stamps: 0,
    classes: [{ agreed: 1 }],
  });
});

test("resolving one cluster brings back its twin, which the ruling is attached to", async () => {
  const { resolve, route } = playbook("resolving", "resolve", "route");
  const { attach } = playbook("ruled-elsewhere", "attach");
  const { grant } = playbook("categories", "grant");
  const { prepare } = playbook("question", "prepare");
  const cluster = { members: ["esc-5-1"] };
  const agent = watching({ "esc-5-1": { level: 1 }, "esc-7-1": cluster, "esc-7-2": cluster });
  agent.box.write({ "ruling.txt": "It ran.", "finding.txt": "Drops a row." });
  const tasks = new TaskStore(agent.box.project, [{ id: 7 }]);
  onTestFinished(() => tasks.connection.close());

  await agent.run(SKILL.start);
  await agent.run(prepare, { ID: "esc-7-2" });
  expect((await agent.run(resolve)).json.related).toEqual(["esc-7-2"]);
  expect(await agent.next(SKILL.next)).toMatchObject([
    {
      id: "esc-7-2",
      playbook: "escalation-watcher/ruled-elsewhere.md",
      ruled_members: [expect.stringContaining("the migration ran")],
    },
  ]);
  expect((await agent.run(route)).json.tool).toBe("update_task");
  expect((await agent.run(attach, { ID: "esc-7-2" })).json.amendments).toMatchObject([{ detail: "It ran." }]);
  expect((await agent.start(grant, { ID: "esc-7-2" }).finished).json.code).toBe("changed");
  await agent.next(SKILL.next);
  await agent.run(grant, { ID: "esc-7-2" });
  expect((await agent.show("esc-7-2")).granted_files).toEqual(["src/cart.ts"]);
});

test("a held item stands aside until it is prepared again", async () => {
  const { hold } = playbook("pins", "pin", "hold");
  const agent = watching({ "esc-7-1": {} });
  await agent.run(`${SKILL.start}; ${hold}`);
  expect((await agent.run(SKILL.brief)).stdout).toMatch(/Standing.*esc-7-1.*the operator lifts the hold/s);
  await agent.run(playbook("question", "prepare").prepare);
  expect((await agent.run(SKILL.brief)).stdout).not.toContain("lifts the hold");
});

test("a red main is previewed, then moved back", async () => {
  const { preview, move } = playbook("red-main", "preview", "move");
  const agent = new Agent(sandbox());
  agent.box.repository();
  const [GOOD, BAD] = ["good", "bad"].map((text) => agent.box.commit({ "cart.ts": text }));
  expect((await agent.run(preview, { GOOD, BAD })).json.leaving).toMatchObject([{ sha: BAD }]);
  expect((await agent.run(move, { GOOD, BAD })).json.result).toBe("rewound");
  expect(agent.box.read("cart.ts")).toBe("good");
});

test("each finding of the health checks is offered until it is dealt with, and then no more", async () => {
  const { done, prepare } = playbook("health", "done", "prepare");
  const agent = new Agent(sandbox());
  const tasks = new TaskStore(agent.box.project, [{ id: 1 }, { id: 2 }]);
  onTestFinished(() => tasks.connection.close());
  const body = JSON.stringify({ served_at: "2026-03-02T09:15:00+00:00", INVARIANTS: [] });
  await agent.run(`${SKILL.start} --gauge ${await serveOnLoopback((_, response) => response.end(body))}`);
  const [absent] = await agent.next(SKILL.next);
  expect(absent).toMatchObject({ check: "gauge", text: expect.stringMatching(/^FINDING absent/) });

  tasks.connection.exec("DELETE FROM tasks WHERE id = 2");
  const [again, lost] = await agent.next(SKILL.next);
  expect([again, lost]).toMatchObject([
    absent,
    { check: "tasks-db", text: expect.stringContaining("master#2") },
  ]);
  await agent.run(done, { ID: absent.id });
  await agent.run(prepare, { ID: lost.id });
  expect(await agent.next(SKILL.next)).toEqual([]);
  expect((await agent.run(SKILL.brief)).stdout).toContain("has lost these tasks");
});

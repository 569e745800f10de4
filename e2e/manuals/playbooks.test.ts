// The reference files of the escalation-watcher skill.
import { sandbox, serveOnLoopback } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, onTestFinished, test } from "vitest";
import { Agent, idsOf, queueFiles, stepsOf } from "./agent.ts";

const playbook = (name, ...steps) => stepsOf(`escalation-watcher/${name}.md`, ...steps);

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

test("resolving one cluster shows its twin, which the sweep finds and the ruling is attached to", async () => {
  const { resolve, sideways, route } = playbook("resolving", "resolve", "sideways", "route");
  const { sweep, attach } = playbook("ruled-elsewhere", "sweep", "attach");
  const { grant } = playbook("categories", "grant");
  const cluster = { members: ["esc-5-1"] };
  const agent = watching({ "esc-5-1": { level: 1 }, "esc-7-1": cluster, "esc-7-2": cluster });
  agent.box.write({ "ruling.txt": "It ran.", "finding.txt": "Drops a row." });
  const tasks = new TaskStore(agent.box.project, [{ id: 7 }]);
  onTestFinished(() => tasks.connection.close());

  expect(idsOf((await agent.run(resolve)).json.related_pending)).toEqual(["esc-7-2"]);
  expect(idsOf((await agent.run(sideways)).json)).toEqual(["esc-7-2"]);
  expect((await agent.run(sweep)).stdout).toContain("[RULED] Confirmed that the migration ran");
  expect((await agent.run(attach, { ID: "esc-7-2" })).json.amendments).toMatchObject([{ detail: "It ran." }]);
  expect((await agent.run(route)).json.tool).toBe("update_task");
  expect((await agent.run(grant, { ID: "esc-7-2" })).json.granted_files).toEqual(["src/cart.ts"]);
});

test("while the operator is away, a fix passes the gate once and reaches the digest", async () => {
  const away = playbook("away", "announce", "digest");
  const gate = playbook("gate", "check", "anchor", "launch", "charge", "outcome");
  const agent = watching({ "esc-7-1": {} }, { WORKTREE: "../fix", CATEGORY: "task_failure" });
  agent.box.repository({ "cart.ts": "" });
  agent.box.git(["worktree", "add", "--quiet", "../fix"]);
  expect((await agent.run(away.announce)).json.posture).toBe("away");

  const found = { proposal_text: "Import it.", risk_label: "low", files_referenced: ["cart.ts"] };
  agent.box.write({ "proposal.json": { ...(await agent.run(gate.anchor)).json, ...found } });
  const { verdict, head_sha, investigated_at } = (await agent.run(gate.check)).json;
  expect(verdict).toBe("fresh");
  const launched = await agent.run(gate.launch, { HEAD_SHA: head_sha, INVESTIGATED_AT: investigated_at });
  expect(launched.json.recorded).toBe(true);
  expect((await agent.run(gate.check)).json).toMatchObject({ verdict: "fresh", already_attempted: true });
  expect((await agent.run(gate.charge)).json.charged).toBe(true);

  await agent.run(gate.outcome);
  expect(agent.box.read((await agent.run(away.digest)).json.path)).toMatch(/esc-7-1.*B3 7 — merged/s);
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

test("the health checks notice a lost task and a project missing from the gauge", async () => {
  const { database, gauge } = playbook("health", "database", "gauge");
  const agent = new Agent(sandbox());
  const tasks = new TaskStore(agent.box.project, [{ id: 1 }, { id: 2 }]);
  onTestFinished(() => tasks.connection.close());
  await agent.run(database);
  tasks.connection.exec("DELETE FROM tasks WHERE id = 2");
  expect(await agent.start(database).finished).toMatchObject({ exitCode: 1, json: { status: "tasks_lost" } });

  const body = JSON.stringify({ served_at: "2026-03-02T09:15:00+00:00", INVARIANTS: [] });
  const origin = await serveOnLoopback((_, response) => response.end(body));
  const values = { PROJECT_ROOT: agent.box.project, GAUGE_URL: origin };
  expect((await agent.run(gauge, values)).json.lines).toContainEqual(
    expect.stringMatching(/^FINDING absent/),
  );
});

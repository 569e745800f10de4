import { existsSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { orchestrate } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { Agent, idsOf, queueFiles, stepsOf, valuesOf } from "./agent.ts";

const { where, claim, takeOver, arm, drain, reap, park, sitting, stop } = stepsOf(
  "escalation-watcher/SKILL.md",
  ...["where", "claim", "takeOver", "arm", "drain", "reap", "park", "sitting", "stop"],
);
const { reportOrphan } = stepsOf("escalation-watcher/session.md", "reportOrphan");

async function launch(box, pid) {
  const agent = new Agent(box, pid);
  const facts = await agent.locate(where);
  return { agent, facts, claimed: (await agent.run(claim)).lines };
}

const drained = async (agent, script) => idsOf(valuesOf(await agent.run(script))[0]);

test("with no orchestrator: wake, park, answer, reap, hand over, and a successor takes over", async () => {
  const box = sandbox();
  const { agent, facts, claimed } = await launch(box);
  expect([facts.orchestrator, claimed[0]]).toEqual(["false", "decision=acquired"]);
  expect(valuesOf(await agent.run(takeOver))).toMatchObject([{ posture: "attended" }, { path: null }]);
  const [armAll, drainAll] = [arm, drain].map((script) => script.replace(" --level 2", ""));

  const first = await agent.arm(armAll);
  await agent.run(
    "escalation-queue file --task-id 8 --agent-role coder --category risk_identified --summary Slow",
  );
  expect(await first.finished).toMatchObject({ exitCode: 0, json: { id: "esc-8-1", level: 0 } });
  expect(await drained(agent, drainAll)).toEqual(["esc-8-1"]);
  await agent.run(park, { ID: "esc-8-1" });

  // Had the older, parked record still counted, it would be the one to fire.
  const second = await agent.arm(armAll);
  const asker = agent.start("escalation-queue ask 'Ship it?' --severity urgent --option Yes --wait");
  expect((await second.finished).json.id).toBe("esc-ask-1");
  await agent.run(park, { ID: "esc-ask-1" });
  await agent.run(sitting);
  expect((await asker.finished).json.resolution).toBe("A: Yes\n\nNote: after the release");

  expect((await agent.run(stop)).lines.at(-1)).toBe("result=applied");
  await agent.run("escalation-queue resolve esc-8-1 --resolution 'Fast enough'");
  const successor = await launch(box, process.ppid);
  expect(successor.claimed[0]).toBe("decision=acquired");
  expect(valuesOf(await successor.agent.run(takeOver))[1]).toMatchObject({
    gone: [{ id: "esc-8-1" }],
    notes: [{ section: "traps", text: "The nightly job logs in local time" }],
  });
  expect((await successor.agent.run(reap)).stdout).toMatch(/^\S+esc-8-1 answered\n$/);
});

test("beside an orchestrator it takes level 2 only, and answers through the server", async () => {
  const records = {
    "esc-6-1": { level: 1, timestamp: "2026-03-01T00:00:00Z" },
    "esc-7-1": { options: ["Go"] },
  };
  const box = sandbox(queueFiles("data/escalations", records));
  await orchestrate(box);

  const { agent, facts } = await launch(box);
  expect(facts).toMatchObject({ orchestrator: "true", watcher_lease: "watcher-shop" });
  expect((await agent.run(arm)).json.id).toBe("esc-7-1");
  expect(await drained(agent, drain)).toEqual(["esc-7-1"]);
  await agent.run(park, { ID: "esc-7-1" });
  await agent.run(sitting);
  expect(await agent.show("esc-7-1")).toMatchObject({ status: "resolved", resolution_action: "resume" });
});

test("a second watcher stands down and reports a dead holder, whose lease it cannot use", async () => {
  const box = sandbox();
  const holder = box.start("cat");
  await launch(box, holder.pid);
  holder.kill();
  await holder.finished;

  const { agent, claimed } = await launch(box);
  expect(claimed).toEqual(expect.arrayContaining(["decision=stand-down", "holder_liveness=orphaned"]));
  expect((await agent.run(reportOrphan)).lines.at(-1)).toBe("shop-watcher-lease-orphan-shop");
  expect((await agent.run("prepare-sitting brief")).stdout).toContain("nobody may be watching");
  expect((await agent.start(arm).finished).exitCode).toBe(75);
});

test("two projects with one folder name get a watcher each, which the hook and the audit tell apart", async () => {
  const box = sandbox({ "../other/shop/.keep": "" });
  const first = await launch(box);
  const second = new Agent(box, process.ppid);
  second.values.PROJECT_ROOT = box.path("../other/shop");
  const { queue_dir } = await second.locate(where);
  expect((await second.run(claim)).lines[0]).toBe("decision=acquired");
  for (const agent of [first.agent, second]) await agent.run(`escalation-queue ask 'Ship it?' && ${arm}`);

  // The second watcher has stepped into the first one's folder.
  const input = JSON.stringify({ session_id: "s-2", cwd: box.project, prompt: "Hello" });
  await box.run("prepare-sitting", ["prompt-hook"], { input, env: { CLAUDE_PID: `${process.ppid}` } });
  const turns = [first.facts.queue_dir, queue_dir].map((dir) => existsSync(`${dir}/l2-last-human-turn`));
  expect(turns).toEqual([false, true]);

  await second.run(stop);
  const { forgotten } = (await box.run("queue-audit", ["forgotten"])).json;
  expect(forgotten).toMatchObject([{ queue_dir, reasons: ["unwatched"] }]);
});

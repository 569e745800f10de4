import { existsSync, rmSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { orchestrate } from "@watchbill/testkit/orchestrator";
import { PLAYBOOKS } from "@watchbill/watch-shift/shift/playbooks";
import { expect, test } from "vitest";
import { Agent, queueFiles, stepsOf } from "./agent.ts";
import { readPage } from "./pages.ts";
import { playbook, SKILL } from "./watcher.ts";

const { prepare } = playbook("question", "prepare");
const { answer } = playbook("sitting", "answer");
const { reportOrphan } = playbook("handover", "reportOrphan");

test.each(Object.values(PLAYBOOKS))("%s exists, and fits in 12 KB with its skill and a start", (page) => {
  const skill = page.replace(/[^/]+$/, "SKILL.md");
  expect(Buffer.byteLength(readPage(`skills/${skill}`) + readPage(`skills/${page}`))).toBeLessThan(10_000);
});

test("beside an orchestrator it takes level 2 only, and closes through the server", async () => {
  const records = { "esc-6-1": { level: 1 }, "esc-7-1": {}, "esc-8-1": {} };
  const box = sandbox(queueFiles("data/escalations", records));
  await orchestrate(box);
  const { resolve } = stepsOf("escalation-watcher/resolving.md", "resolve", "route");

  const agent = new Agent(box);
  expect((await agent.run(SKILL.start)).json).toMatchObject({ orchestrator: true, lease: "watcher-shop" });
  expect((await agent.start(resolve, { ID: "esc-6-1" }).finished).json.code).toBe("level_forbidden");
  await agent.run(prepare, { ID: "esc-7-1" });
  expect(await agent.next(SKILL.next)).toMatchObject([{ id: "esc-8-1" }]);
  await agent.run(`${resolve}\n${SKILL.brief}; ${answer}`, { ID: "esc-8-1" });
  expect(await agent.next(SKILL.next)).toEqual([]);
  expect(await agent.show("esc-7-1")).toMatchObject({ status: "resolved", resolution_action: "resume" });
  expect(await agent.show("esc-8-1")).toMatchObject({
    status: "resolved",
    resolved_by: "escalation-watcher",
  });
});

test("a second watcher stands down and reports a dead holder, whose lease it cannot use", async () => {
  const box = sandbox();
  const holder = box.start("cat");
  await new Agent(box, holder.pid).run(SKILL.start);
  holder.kill();
  await holder.finished;

  const agent = new Agent(box);
  const { exitCode, json } = await agent.start(SKILL.start).finished;
  expect([exitCode, json.holder_liveness, json.holder]).toEqual([
    75,
    "orphaned",
    `${json.lease}-${holder.pid}`,
  ]);
  await agent.run(reportOrphan, { LEASE: json.lease, PROJECT: json.project, QUEUE: json.queue_dir });
  expect((await agent.run(SKILL.brief)).stdout).toContain("nobody may be watching");
  expect((await agent.start(SKILL.next).finished).exitCode).toBe(75);
});

test("two projects with one folder name get a watcher each, which the hook and the audit tell apart", async () => {
  const box = sandbox({ "../other/shop/.keep": "" });
  const agents = [new Agent(box), new Agent(box, process.ppid)];
  agents[1].values.PROJECT_ROOT = box.path("../other/shop");
  const queues = [];
  for (const agent of agents) {
    queues.push((await agent.run(SKILL.start)).json.queue_dir);
    await agent.run("escalation-queue ask 'Ship it?'");
    rmSync(`${queues.at(-1)}/l2-last-human-turn`);
  }

  // The second watcher has stepped into the first one's folder.
  const input = JSON.stringify({ session_id: "s-2", cwd: box.project, prompt: "Hello" });
  await box.run("prepare-sitting", ["prompt-hook"], { input, env: { CLAUDE_PID: `${process.ppid}` } });
  expect(queues.map((dir) => existsSync(`${dir}/l2-last-human-turn`))).toEqual([false, true]);

  await agents[1].run(SKILL.stop);
  const { forgotten } = (await box.run("queue-audit", ["forgotten"])).json;
  expect(forgotten).toMatchObject([{ queue_dir: queues[1], reasons: ["unwatched"] }]);
});

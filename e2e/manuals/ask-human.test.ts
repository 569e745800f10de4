import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { Agent, stepsOf } from "./agent.ts";

const steps = stepsOf("ask-human/SKILL.md", "collect", "ask", "wait");

async function asked() {
  const agent = new Agent(sandbox());
  expect((await agent.run(steps.collect)).json).toEqual([]);
  agent.values.ID = (await agent.run(steps.ask)).json.id;
  await agent.run("prepare-sitting brief");
  return agent;
}

test("an agent asks, repeats itself harmlessly, and waits for the answer", async () => {
  const agent = await asked();
  expect((await agent.run(steps.ask)).json).toMatchObject({ id: agent.values.ID, status: "pending" });
  const waiting = agent.run(steps.wait);
  await agent.run("prepare-sitting answer 1=B");
  expect((await waiting).json).toMatchObject({
    resolution: "B: Keep it until March",
    choices: [{ label: "B", text: "Keep it until March" }],
  });
  expect((await agent.run("escalation-queue show $ID")).json.detail).toContain("41,000 rows");
});

test("the next session collects a dismissal, once, and a wait calls it no permission", async () => {
  const agent = await asked();
  await agent.run("prepare-sitting answer 1=dismiss:moot");
  expect((await agent.run(steps.collect)).json).toMatchObject([{ id: agent.values.ID, status: "dismissed" }]);
  expect((await agent.run(steps.collect)).json).toEqual([]);
  expect(await agent.start(steps.wait).finished).toMatchObject({
    exitCode: 1,
    json: { status: "dismissed" },
  });
});

import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { Agent, queueFiles, stepsOf } from "./agent.ts";
import { fencesOf, inlineCodeOf } from "./pages.ts";

const PAGE = "prepare-sitting/SKILL.md";
const steps = stepsOf(PAGE, "list", "read", "record", "review");
const [[example], standing, gateFacts] = fencesOf(`skills/${PAGE}`, "json").map((text) => JSON.parse(text));
const [noLean, ...releases] = inlineCodeOf(`skills/${PAGE}`)
  .filter((text) => text.startsWith("{"))
  .map((text) => JSON.parse(text));

test("a confined night records each documented kind of preparation, and changes no record", async () => {
  const additions = [
    gateFacts,
    {},
    { recommendation: noLean },
    { ...standing, options: [], on_apply: "", recommendation: noLean },
    ...releases.map((release) => ({ standing: { ...standing.standing, release } })),
  ];
  const files = queueFiles(
    "data/escalations",
    Object.fromEntries(additions.map((_, n) => [`esc-7-${n + 1}`, {}])),
  );
  const box = sandbox({ ...files, "inbox/batch.json": [] });
  const before = Object.keys(files).map((path) => box.read(path));
  const agent = new Agent(box);
  Object.assign(agent.values, { SITTING_NIGHTLY_CONFINED: box.path("inbox"), BATCH: "inbox/batch.json" });

  const { live } = (await agent.run(steps.list)).json;
  const read = await agent.run(steps.read, { ID: live[0].escalation_id, QUEUE: live[0].queue_dir });
  expect(read.stdout).toContain("Trouble in esc-7-1");
  box.write({ "inbox/batch.json": live.map(({ key }, n) => ({ ...example, ...additions[n], item: key })) });
  await agent.run(steps.record);

  const { stdout } = await agent.run(steps.review);
  expect(stdout).toContain("41,000 rows go for good");
  expect(stdout).toMatch(/## Recommended closes \(recommend-only\).*esc-7-1/s);
  expect((await agent.run(steps.list)).json.standing).toHaveLength(1 + releases.length);
  expect(Object.keys(files).map((path) => box.read(path))).toEqual(before);
});

import { ORCHESTRATED, orchestrate } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { desk, numbers } from "./fixtures.ts";

test("a cluster stands for its members at every level, parked or not", async () => {
  const { box, file, present } = desk();
  file("esc-1-1", { level: 0 });
  file("esc-2-1", { level: 0 });
  file("esc-3-1", { members: ["esc-2-1"] });
  file("esc-9-1", { members: ["esc-1-1", "esc-3-1"] });
  for (const id of ["esc-1-1", "esc-3-1"]) await box.run("decision-registry", ["park", id]);
  expect(numbers((await present()).numbered)).toEqual(["1 esc-9-1"]);

  file("esc-9-1", { members: ["esc-1-1", "esc-3-1"], status: "resolved" });
  expect((await present()).numbered.map(({ id }) => id)).toEqual(["esc-1-1", "esc-3-1"]);
});

test("clusters that contain each other, or themselves, stay listed", async () => {
  const { file, present } = desk();
  file("esc-1-1", { members: ["esc-2-1"] });
  file("esc-2-1", { members: ["esc-1-1"] });
  file("esc-3-1", { members: ["esc-3-1"] });
  expect(numbers((await present()).numbered)).toEqual(["1 esc-1-1", "2 esc-2-1", "3 esc-3-1"]);
});

test("an orchestrator's queue lists every level-2 record, and names a member's cluster", async () => {
  const { file, text } = desk(ORCHESTRATED);
  file("esc-1-1");
  file("esc-2-1", { members: ["esc-1-1"] });
  expect(await text()).toMatch(/### 1\. esc-1-1.*member of esc-2-1.*### 2\. esc-2-1.*cluster of 1 record/s);
});

test("a member with a question of its own keeps its answer when its cluster is answered too", async () => {
  const { answer, file, park, present, queue, record } = desk();
  file("esc-1-1", { level: 1 });
  file("esc-2-1", { members: ["esc-1-1"] });
  park("d", { escalation_id: "esc-1-1", escalations_dir: queue });
  await present();
  expect(await answer("1=A", "2=:skip this test")).toMatchObject([
    { id: "esc-2-1", status: "applied" },
    { id: "d", status: "applied" },
  ]);
  expect(record("esc-1-1").resolution).toBe("skip this test");
});

test("a numbered question that joins a cluster is not called closed", async () => {
  const { answer, file, present } = desk();
  file("esc-1-1");
  await present();
  file("esc-2-1", { members: ["esc-1-1"] });
  expect(await answer("1=B")).toMatchObject([
    { status: "ask_back", message: expect.stringContaining("cluster") },
  ]);
  expect(await present()).toMatchObject({ numbered: [{ id: "esc-2-1" }], done: [] });
});

test("a cluster that a pin holds open hides no question that was put to a person", async () => {
  const { answer, file, present } = desk();
  file("esc-1-1", { level: 0, pin_declared_by: ["task 9"] });
  file("esc-2-1");
  file("esc-3-1", { members: ["esc-1-1", "esc-2-1"] });
  expect(numbers((await present()).numbered)).toEqual(["1 esc-2-1", "2 esc-3-1"]);
  expect(await answer("1=B", "2=A")).toMatchObject([{ status: "applied" }, { status: "refused" }]);
});

test("a cluster waits for a member's own answer, at any depth", async () => {
  const { answer, apply, box, cli, file, present, record } = desk();
  await orchestrate(box);
  file("esc-1-1", { members: ["esc-2-1"] });
  file("esc-2-1", { members: ["esc-3-1"] });
  file("esc-3-1", { level: 0 });
  await present();
  const held = [{ code: "member_first", status: "ask_back" }, { code: "needs_action" }];
  expect(await answer("1=A/resume", "2=B")).toMatchObject(held);
  await cli(["resolve-answers", "--answer", "1=A/resume", "--answer", "2=B"]);
  expect(await apply()).toMatchObject(held);
  expect(record("esc-3-1").status).toBe("pending");

  expect(await answer("1=A/resume", "2=B/abandon")).toMatchObject([
    { status: "applied" },
    { status: "applied" },
  ]);
  expect(["esc-1-1", "esc-2-1", "esc-3-1"].map((id) => record(id).status)).toEqual([
    "resolved",
    "dismissed",
    "dismissed",
  ]);
});

import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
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

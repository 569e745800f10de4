import { ORCHESTRATED, orchestrate } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { desk } from "./fixtures.ts";

test("an orchestrator's record is closed through its server, and the answer waits while that is down", async () => {
  const { answer, apply, box, decision, file, park, present, queue, record } = desk(ORCHESTRATED);
  file("esc-1-1", { level: 1 });
  file("esc-1-2", { level: 1 });
  park("d", { escalation_id: "esc-1-1", escalations_dir: queue });
  await present();
  expect(await answer("1=B/restart")).toMatchObject([{ status: "failed" }]);
  expect([record("esc-1-1").status, decision("d").state]).toEqual(["pending", "open"]);
  expect((await present()).numbered).toMatchObject([{ answer: { label: "B", action: "restart" } }]);

  await orchestrate(box);
  expect(await apply()).toMatchObject([{ status: "applied", twins: ["esc-1-2"] }]);
  expect(record("esc-1-1")).toMatchObject({ resolution: "B: Drop it", resolution_action: "restart" });
  expect(record("esc-1-1").triage_note.split("\n")).toHaveLength(2);
  expect(decision("d").state).toBe("answered");
});

import { inheritedRuling } from "@watchbill/escalations/rules/inheritance";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import { expect, test } from "vitest";
import { record } from "../queue-fixture.ts";
import { project, QUEUE } from "./support.ts";

const closed = (id, members, fields = {}) =>
  record(id, {
    members,
    status: "resolved",
    resolution: `From ${id}`,
    resolved_at: new Date().toISOString(),
    ...fields,
  });

test("a wait ends when the closer archived the cluster and died before its members", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  const waiter = await box.startWaiting(["wait", id]);
  const cluster = closed("esc-9-1", [id], { status: "dismissed" });
  box.write({ [`archive/${cluster.resolved_at.slice(0, 10)}/esc-9-1.json`]: cluster }, QUEUE);
  expect(await waiter.finished).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("still stored as pending"),
    json: { id, status: "dismissed", resolution: "From esc-9-1", resolved_by: "l2-cascade:esc-9-1" },
  });
  expect(box.readJson(QUEUE, `${id}.json`).status).toBe("pending");
});

test("answers and a retried ask get the ruling of a cluster left closed in the root, once", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  box.write({ "esc-9-1.json": closed("esc-9-1", [id]) }, QUEUE);
  expect((await box.queue(["answers", "--peek"])).json).toMatchObject([{ id, resolution: "From esc-9-1" }]);
  expect(await box.ask()).toMatchObject({ exitCode: 0, json: { id, resolution: "From esc-9-1" } });
  expect((await box.ask()).json).toMatchObject({ id: "esc-ask-2", joined: false });
});

test("the first ruling since the filing counts, through open clusters at any depth", () => {
  const full = (stored) => validate(escalationSchema, stored, "a record");
  const inherited = (...clusters) => inheritedRuling(full(record("esc-1-1")), clusters.map(full))?.record;
  const inner = record("esc-2-1", { members: ["esc-1-1", "esc-2-1"] });
  const outer = closed("esc-3-1", ["esc-2-1"], { resolved_at: "2026-03-03" });
  expect(inherited(inner)).toBeUndefined();
  expect(inherited(closed("esc-4-1", ["esc-1-1"], { resolved_at: "2026-03-01" }))).toBeUndefined();
  expect(
    inherited(closed("esc-4-1", ["esc-1-1"], { resolved_at: "2026-03-04" }), inner, outer),
  ).toMatchObject({
    resolution: "From esc-3-1",
    resolved_by: "l2-cascade:esc-2-1",
  });
});

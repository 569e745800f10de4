import { preparation } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { briefJson } from "../src/brief/json.ts";
import { ALL_FACTS, desk, MAIN, numbers } from "./fixtures.ts";

async function probed({ tasks = [], session = undefined, result = "", handover = "" }) {
  const { box, file, present } = desk({ [`${MAIN}/l2-handover.md`]: handover });
  file("esc-1-1");
  new TaskStore(box.project, tasks);
  const record = { session_slug: "s", status: "running", ...session };
  box.write({ "sessions/s/record.json": record, "sessions/s/result.md": result }, box.fleet);
  const { numbered, standing } = await present();
  const [item] = [...numbered, ...standing];
  const seen = item.probes.filter(({ result }) => result !== "empty");
  return [item.bucket, ...seen.map(({ probe, result }) => `${probe} ${result}`)].join(", ");
}

const spawned = { escalation_id: "esc-1-1" };
const unblock = { role: "unblock", project: "Shop", task_id: 1 };
const task = (metadata, fields = {}) => ({ tasks: [{ id: 1, metadata, ...fields }] });

test.each([
  [{}, "live"],
  [{ session: spawned }, "standing, spawned_session owns"],
  [{ session: { ...spawned, project: "till" } }, "live"],
  [{ session: { ...spawned, status: "exited" } }, "live, spawned_session mentions"],
  [
    { session: { ...spawned, status: "exited" }, result: "---\noutcome: done\n" },
    "standing, spawned_session owns",
  ],
  [{ session: { ...unblock, start_ts: "2026-03-02T07:00:00Z" } }, "standing, unblock_run owns"],
  [{ session: { ...unblock, start_ts: "2026-03-02T06:59:59Z" } }, "live"],
  [task({ x_coalesced_into: 5 }), "standing, coalesce_fold owns"],
  [task({ x_ruled_by: "operator" }), "standing, task_ruling owns"],
  [task({ x_ruling: { esc_id: "esc-1-1" } }), "standing, task_ruling owns"],
  [task({ x_ruling: { esc_id: "esc-1-0" }, x_ruled_by: "operator" }), "live, task_ruling mentions"],
  [task({ x_ruling: {} }), "live"],
  [task({ origin_escalation: "esc-1-1" }), "standing, spawned_followup owns"],
  [task({ x_origin_escalation: "esc-1-1" }, { status: "done" }), "live"],
  [{ handover: "\ufeffOther\r\n\r\nTASK 1 is slow" }, "live, handover mentions"],
  [{ handover: "# esc-1-1\nesc-1-10, shop-esc-1-1 and task 12" }, "live"],
])("ownership of %j is %s", async (world, expected) => {
  expect(await probed(world)).toBe(expected);
});

test("one project's handover says nothing about another's ids", async () => {
  const { box, file, present } = desk({ "plans/l2-watcher-handover-1.md": "esc-1-1 is on hold" });
  file("esc-1-1");
  file("esc-1-1", {}, `../till/${MAIN}`);
  const { numbered } = await present({ projectRoot: [box.project, box.path("../till")] });
  expect(numbered.map(({ probes }) => probes.at(-1).result)).toEqual(["mentions", "unavailable"]);
});

test("a released item returns to the list, read beside a live writer, unless it is also a pin", async () => {
  const { box, file, key, prepare, present, text } = desk();
  const store = new TaskStore(box.project, [{ id: 14 }]);
  const release = { task_status_is: { task_id: "14", statuses: ["done"] } };
  const standing = { kind: "hold", owner: "the operator", release, evidence: "wait for 14" };
  file("esc-1-1");
  file("esc-2-1", { pin_declared_by: ["task 3"] });
  prepare(...["esc-1-1", "esc-2-1"].map((id) => preparation(key(id), { standing })));
  expect(await text()).toMatch(/^- \*\*1\.\*\* esc-1-1 .*still held$/m);

  store.put([{ id: 14, status: "done" }]);
  const sitting = await present();
  expect(numbers(sitting.numbered)).toEqual(["1 esc-1-1"]);
  expect(sitting.standing).toMatchObject([{ number: 2, hold: { source: "pin", release: null } }]);
  expect(await text()).toMatch(/RELEASED$/m);
});

test("a broken task store is a shortfall, and releases nothing", async () => {
  const { file, key, prepare, present } = desk({ ".taskmaster/tasks/tasks.db": "not a database at all" });
  const release = { task_status_is: { task_id: "14", statuses: ["done"] } };
  file("esc-1-1");
  prepare(preparation(key("esc-1-1"), { standing: { kind: "hold", owner: "x", release, evidence: "y" } }));
  expect(await present()).toMatchObject({ shortfalls: [{ source: "tasks_db" }], standing: [{ number: 1 }] });
});

const unknown = { held: null, evidence: "" };
const citing = { ...ALL_FACTS.ruling, evidence: "ruled on esc-1-1" };
const member = { members: ["esc-1-0"] };
const closed = (resolution) => ({ "esc-1-0": { status: "dismissed", resolution } });

test.each([
  ["everything holds", {}, {}, {}, []],
  ["the ruling is undocumented", { ruling: { ...citing, source_kind: "hunch" } }, {}, {}, [1]],
  ["the ruling cites the record", { ruling: citing, names_this_record: unknown }, {}, {}, []],
  ["an explicit false", { ruling: citing, names_this_record: { held: false, evidence: "" } }, {}, {}, [2]],
  [
    "facts are unknown",
    { executed: unknown, session_terminated: unknown, pins_recovery: null },
    {},
    {},
    [3, 4, 5],
  ],
  ["it pins a recovery", { pins_recovery: ["1"] }, {}, {}, [5]],
  ["it has no task", {}, { task_id: "" }, {}, [5]],
  ["a companion vetoes", {}, {}, { "esc-1-2": { level: 0, root_cause: "veto-pin-do-not-close:1" } }, [5]],
  ["a neighbour is unreadable", {}, {}, { "esc-7-1": { summary: undefined } }, [5]],
  ["a member is missing", {}, member, {}, [6]],
  ["a member was ruled on", {}, member, closed("Use B"), []],
  ["a member left a survivor", {}, member, closed("DUPLICATE (survivor, stays open)"), [6]],
  ["a twin shares a member", {}, member, { ...closed("Use B"), "esc-2-1": member }, [6]],
])("gates missed when %s", async (_title, facts, fields, others, missed) => {
  const { file, key, prepare, present } = desk();
  file("esc-1-1", fields);
  for (const [id, other] of Object.entries(others)) file(id, other);
  prepare(preparation(key("esc-1-1"), { gate_facts: { ...ALL_FACTS, ...facts } }));
  const { closeable, numbered } = await present({ applyCloses: true });
  const item = [...closeable, ...numbered].find(({ id }) => id === "esc-1-1");
  expect(item.gates.filter(({ held }) => !held).map(({ number }) => number)).toEqual(missed);
  expect(item.bucket).toBe(missed.length === 0 ? "closeable" : "report_only");
});

test("closes are only recommended without the flag, and their payloads run", async () => {
  const { box, decision, file, key, prepare, present, record, text } = desk();
  const ids = [1, 2, 3, 4, 5].map((task) => `esc-${task}-1`);
  for (const id of ids) file(id);
  prepare(...ids.map((id) => preparation(key(id), { gate_facts: ALL_FACTS })));
  expect(briefJson(await present()).report_only[0]).toMatchObject({
    demoted_by: "recommend-only",
    missed_gates: [],
  });
  expect(await text()).toContain("## Recommended closes (recommend-only)");
  expect((await text({ applyCloses: true })).match(/^.*AUDIT SAMPLE \(1 in 5\)/gm)).toEqual([
    expect.stringContaining("esc-5-1"),
  ]);

  const [resolve, registry] = briefJson(await present({ applyCloses: true })).closeable[0].payloads;
  expect(resolve.args).toMatchObject({
    action: "resume",
    resolved_by: "sitting-preparer",
    resolution_turns: 1,
  });
  expect(record("esc-1-1").status).toBe("pending");
  for (const [program, ...args] of registry.args) expect((await box.run(program, args)).exitCode).toBe(0);
  expect(decision("shop-esc-1-1").closing_evidence.split("\n\n")).toHaveLength(6);
});

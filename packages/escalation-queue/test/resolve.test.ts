import { resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { describe, expect, test } from "vitest";
import { context, flags, project, QUEUE, record, ruling } from "./queue-fixture.ts";

test("a close archives the record by date and keeps every field that it does not know", async () => {
  const stored = JSON.stringify(record("esc-7-1", { task_id: 7, theirs: { big: 1 } })).replace(
    ":1}",
    ":12345678901234567891}",
  );
  const { box, run, has } = await project([], { "esc-7-1.json": stored });
  const given = {
    resolution: "-",
    action: "restart",
    recut: true,
    resolved_by: "interactive",
    resolution_turns: 2,
    granted_files: ["a", "b"],
  };
  const { json } = await run(["resolve", "esc-7-1", ...flags(given)], { input: "Go on" });
  expect(json).toMatchObject({ applied: true, late_resolution_captured: false, related_pending: [] });
  const path = `${QUEUE}/archive/${json.resolved_at.slice(0, 10)}/esc-7-1.json`;
  const { action: resolution_action, ...rest } = given;
  expect(box.readJson(path)).toMatchObject({
    ...rest,
    resolution_action,
    resolution: "Go on",
    status: "resolved",
    task_id: 7,
  });
  expect(box.read(path)).toContain("12345678901234567891");
  expect(box.readJson(path)).not.toHaveProperty("applied");
  expect(has("esc-7-1.json")).toBe(false);
});

test.each([
  [undefined, "resolved", "resume"],
  ["abandon", "dismissed", "abandon"],
  ["close_only", "dismissed", "close_only"],
  [null, "resolved", null],
])("the action %s leaves the record %s", async (action, status, resolution_action) => {
  const { queue, get } = await project([record("esc-7-1")]);
  await resolveEscalation(context, queue, ruling({ action }));
  expect(get("esc-7-1")).toMatchObject({
    status,
    resolution_action,
    resolution_class: null,
    updated_at: null,
  });
});

test("of several rulings at once one applies, and only its own retry exits 0", async () => {
  const { run, get } = await project([record("esc-7-1")]);
  const resolve = (text) => run(["resolve", "esc-7-1", "--resolution", text]);
  const results = await Promise.all(["a", "b", "c", "d"].map(resolve));
  const { resolution } = get("esc-7-1");
  expect(results.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1, 1, 1]);
  for (const { json, exitCode } of results)
    expect(json).toMatchObject({ resolution, applied: exitCode === 0 });
  expect(await resolve(resolution)).toMatchObject({ exitCode: 0, json: { applied: false } });
});

test("each refusal comes before the next, and none writes", async () => {
  const { queue, contents } = await project([
    record("esc-7-1", { severity: " Info ", pin_declared_by: ["x"] }),
  ]);
  const before = contents();
  const steps = [
    ["invalid_resolution_class", { resolution_class: "odd" }],
    ["recut_requires_restart", { recut: true }],
    ["bad_capability_header", { levels: "0,,1" }],
    ["not_found", { escalation_id: "esc-9-9" }],
    ["invalid_resolution_class", { resolution_class: "note-to-file" }],
    ["level_forbidden", { levels: "1, 2" }],
    ["illegal_transition", { action: "odd" }],
    ["park_on_info", { action: "park" }],
    ["declared_pin_refused", {}],
  ];
  for (const [index, [code]] of steps.entries()) {
    const faults = steps.slice(index).reverse();
    const { levels, ...fields } = Object.assign({}, ...faults.map(([, fault]) => fault));
    await expect(resolveEscalation(context, queue, ruling(fields), { levels })).rejects.toMatchObject({
      code,
    });
  }
  expect(contents()).toEqual(before);
});

test("a park holds the record at level 2, once, and its author is not credited with the close", async () => {
  const { queue, get } = await project([
    record("esc-7-1", { members: ["esc-8-1"], pin_declared_by: ["x"] }),
    record("esc-8-1"),
  ]);
  const park = ruling({
    action: "park",
    resolved_by: "parker",
    resolution_turns: 3,
    resolution_class: "benign",
    granted_files: ["a"],
  });
  expect(await resolveEscalation(context, queue, park)).not.toHaveProperty("late_resolution_captured");
  const parked = get("esc-7-1");
  expect(parked).toMatchObject({
    status: "pending",
    level: 2,
    resolution_action: "park",
    resolved_by: "parker",
    resolved_at: null,
    resolution_class: null,
    granted_files: [],
  });
  expect(get("esc-8-1")).toMatchObject({ status: "pending", level: 0, resolution: null });
  expect(await resolveEscalation(context, queue, { ...park, resolution: "Again" })).toMatchObject({
    ...parked,
    applied: false,
  });
  await resolveEscalation(context, queue, ruling({ acknowledge_declared_pins: ["esc-7-1"] }));
  expect(get("esc-7-1")).toMatchObject({ status: "resolved", resolved_by: null, resolution_turns: null });
});

describe("a ruling after a sweep", () => {
  const sweep = ruling({ action: "close_only", resolved_by: "auto-dismissed", resolution: "Stale" });

  test("is kept beside the sweep's, once, within the caps", async () => {
    const { queue, get } = await project([record("esc-7-1")]);
    expect((await resolveEscalation(context, queue, sweep)).resolution_class).toBe("benign");
    const late = await resolveEscalation(context, queue, ruling({ resolved_by: "interactive" }));
    expect(late).toMatchObject({
      applied: false,
      late_resolution_captured: true,
      status: "dismissed",
      resolution: "Stale",
      resolution_class: "actionable",
    });
    await resolveEscalation(context, queue, ruling({ resolved_by: "interactive" }));
    expect(get("esc-7-1").late_resolutions).toMatchObject([
      { resolution: "Go on", resolved_by: "interactive", dismiss: false, prior_resolution_class: "benign" },
    ]);
    for (const digit of "12345678")
      await resolveEscalation(context, queue, ruling({ resolution: digit.repeat(1201) }));
    expect(get("esc-7-1")).toMatchObject({ late_resolutions_truncated: 1, late_resolutions_chars_elided: 8 });
    expect(get("esc-7-1").late_resolutions).toHaveLength(8);
  });

  test.each([{ resolution: "Stale" }, { resolved_by: "harness-orphan-reaper" }, { action: "park" }])(
    "is dropped for %j",
    async (fields) => {
      const { queue, contents } = await project([record("esc-7-1")]);
      await resolveEscalation(context, queue, sweep);
      const before = contents();
      await resolveEscalation(context, queue, ruling(fields));
      expect(contents()).toEqual(before);
    },
  );
});

test.each([
  [{}, {}, true],
  [{}, { action: "resume" }, false],
  [{}, { resolution: "Looks finished" }, false],
  [{ category: "design_concern" }, {}, false],
  [{ category: "milestone_gate" }, {}, false],
  [{ agent_role: "orchestrator-deterministic" }, {}, false],
  [{ members: ["esc-8-1"] }, {}, false],
])("the automatic watcher at level 2: record %j, ruling %j, allowed %s", async (stored, fields, allowed) => {
  const { queue, get } = await project([
    record("esc-7-1", { level: 2, ...stored }),
    record("esc-8-1", { level: 2, category: "design_concern" }),
  ]);
  const authority = { identity: "orchestrator-escalation-watcher-auto", levels: "0,1,2" };
  const close = ruling({ action: "close_only", resolution: "get_task 7: status=done", ...fields });
  const outcome = await resolveEscalation(context, queue, close, authority).catch((error) => error);
  expect(outcome).toMatchObject(allowed ? { resolved_by: authority.identity } : { code: "level_forbidden" });
  expect(get("esc-7-1").status).toBe(allowed ? "dismissed" : "pending");
});

test("a record in which Python stored NaN is listed, and keeps it when closed", async () => {
  const text = JSON.stringify(record("esc-7-1", { ewa_rate_trip: "?" })).replace('"?"', '{"rate": NaN}');
  const { run, contents } = await project([], { "esc-7-1.json": text });
  expect((await run(["list"])).json).toMatchObject([{ ewa_rate_trip: { rate: null } }]);
  expect((await run(["resolve", "esc-7-1", "--resolution", "x"])).json.ewa_rate_trip).toEqual({ rate: null });
  expect(contents()).toEqual([[expect.stringContaining("archive/"), expect.stringContaining('"rate": NaN')]]);
});

test("an empty pipe is not a ruling", async () => {
  const { run, get } = await project([record("esc-7-1")]);
  expect((await run(["resolve", "esc-7-1", "--resolution", "-"], { input: "\n" })).exitCode).toBe(2);
  expect(get("esc-7-1").status).toBe("pending");
});

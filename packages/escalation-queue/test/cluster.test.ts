import { promoteToL2 } from "@watchbill/escalations/operations/promote";
import { resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { canonicalRootCause } from "@watchbill/escalations/rules/cluster";
import { describe, expect, test } from "vitest";
import { context, flags, project, promotion, record, ruling } from "./queue-fixture.ts";

const cluster = (id, members, fields) => record(id, { level: 2, members, ...fields });

describe("promoting", () => {
  test("creates a cluster, folds a respelt cause into it, and ignores a plain repeat", async () => {
    const { queue, get, contents } = await project([
      record("esc-1-1"),
      record("esc-2-1", { severity: "urgent" }),
    ]);
    const created = await promoteToL2(context, queue, promotion(["esc-1-1", "esc-1-1"]));
    expect(created).toEqual({ id: "esc-7-1", status: "created", members: ["esc-1-1"], severity: "blocking" });
    expect(get("esc-7-1")).toMatchObject({ level: 2, category: "design_concern", detail: "Same trace" });
    const before = contents();
    expect(await promoteToL2(context, queue, promotion(["esc-1-1"]))).toMatchObject({
      status: "updated",
      amendment_recorded: false,
    });
    expect(contents()).toEqual(before);

    const folded = await promoteToL2(
      context,
      queue,
      promotion(["esc-2-1", "esc-7-1"], { task_id: "8", root_cause: " DB pool! " }),
    );
    expect(folded).toEqual({
      id: "esc-7-1",
      status: "updated",
      members: ["esc-1-1", "esc-2-1"],
      severity: "urgent",
      amendment_recorded: true,
      amendments: 1,
    });
    expect(get("esc-7-1").root_cause_variants).toEqual(["db-pool", "DB pool!"]);
    expect(Object.keys(get("esc-7-1").member_folded_at)).toEqual(["esc-2-1"]);
    expect((await promoteToL2(context, queue, promotion(["esc-1-1"], { severity: "info" }))).severity).toBe(
      "urgent",
    );
    expect(get("esc-1-1")).toMatchObject({ status: "pending", level: 0 });
  });

  test("one cause from several processes makes one cluster", async () => {
    const { queue, run } = await project();
    await Promise.all(
      [..."123456"].map((task_id) =>
        run(["promote", ...flags(promotion([`esc-${task_id}-9`], { task_id }))]),
      ),
    );
    expect((await queue.pending()).records.map(({ members }) => members.length)).toEqual([6]);
  });

  test.each([
    [
      ["esc-1-1", "esc-9-9"],
      {},
      {
        code: "info_only_cluster",
        fields: { status: "refused", unusable: ["esc-9-9"], derived_severity: "info" },
      },
    ],
    [["esc-lane-1"], {}, { code: "sentinel_task_id_required", fields: { required_task_ids: ["lane"] } }],
    [[], {}, { code: "usage" }],
    [["../x"], {}, { code: "usage" }],
    [["esc-9-9"], { root_cause: "-!" }, { code: "usage" }],
    [["esc-9-9"], { severity: "high" }, { code: "usage" }],
  ])("refuses members %j with %j", async (members, fields, refusal) => {
    const { queue, contents } = await project([
      record("esc-1-1", { severity: "info" }),
      record("esc-lane-1", { agent_role: "orchestrator-offline-lane" }),
    ]);
    const before = contents();
    await expect(promoteToL2(context, queue, promotion(members, fields))).rejects.toMatchObject(refusal);
    expect(contents()).toEqual(before);
  });

  test("the fifth spelling of a cause raises one alarm", async () => {
    const { queue } = await project();
    const alarms = [];
    for (const root_cause of ["a b", "A b", "a-b", "a.b", "a:b", "A B"]) {
      await promoteToL2(context, queue, promotion(["esc-1-1"], { root_cause }));
      alarms.push(
        (await queue.pending()).records.filter(({ task_id }) => task_id === "l2-root-cause-overfold").length,
      );
    }
    expect(alarms).toEqual([0, 0, 0, 0, 1, 1]);
  });

  test("causes match across case and punctuation only", () => {
    expect(["DB-pool!", "Straße", "db_pool", "e\u0301"].map(canonicalRootCause)).toEqual([
      "db pool",
      "strasse",
      "db_pool",
      "e",
    ]);
  });
});

describe("closing a cluster", () => {
  const nested = (leaf = {}) => [
    cluster("esc-7-1", ["esc-1-1", "esc-2-1", "esc-9-9"]),
    record("esc-1-1"),
    cluster("esc-2-1", ["esc-3-1", "esc-7-1"]),
    record("esc-3-1", leaf),
  ];

  test("reaches nested members, through cycles and past missing ones", async () => {
    const { queue, get, names } = await project(nested());
    await resolveEscalation(
      context,
      queue,
      ruling({ action: "abandon", resolution_class: "addressed", granted_files: ["a"] }),
    );
    const verdict = {
      status: "dismissed",
      resolution: "Go on",
      resolution_class: "addressed",
      resolution_action: null,
      granted_files: [],
    };
    expect(get("esc-1-1")).toMatchObject({ ...verdict, resolved_by: "l2-cascade:esc-7-1" });
    expect(get("esc-3-1")).toMatchObject({ ...verdict, resolved_by: "l2-cascade:esc-2-1" });
    expect(names().filter((name) => /^esc-.*json$|esc-9-9/.test(name))).toEqual([]);
  });

  test("needs every pin that it reaches to be acknowledged", async () => {
    const { run, get } = await project(
      nested({ pin_declared_by: ["task-9"], pin_declared_reason: "Specimen" }),
    );
    const resolve = ["resolve", "esc-7-1", "--resolution", "Go on"];
    const declared_pins = [{ escalation_id: "esc-3-1", declared_by: ["task-9"], reason: "Specimen" }];
    expect(await run(resolve)).toMatchObject({
      exitCode: 1,
      json: { code: "declared_pin_refused", declared_pins },
    });
    expect(get("esc-7-1").status).toBe("pending");
    await run([...resolve, "--acknowledge-declared-pins", "esc-3-1"]);
    expect(get("esc-3-1").status).toBe("resolved");
  });

  test("is refused while a member is unreadable", async () => {
    const { queue, get } = await project(nested(), { "esc-3-1.json": "{" });
    await expect(resolveEscalation(context, queue, ruling())).rejects.toMatchObject({
      code: "unreadable_member",
    });
    expect(get("esc-7-1").status).toBe("pending");
  });

  test("that was cut short is finished by any later call, with the ruling that won", async () => {
    const won = { status: "resolved", resolution: "First", resolved_at: "2026-03-02T23:30:00-05:00" };
    const { queue, get, has } = await project([
      cluster("esc-7-1", ["esc-2-1"], won),
      cluster("esc-2-1", ["esc-3-1"], { ...won, resolved_by: "l2-cascade:esc-7-1" }),
      record("esc-3-1"),
    ]);
    expect((await resolveEscalation(context, queue, ruling({ action: "abandon" }))).applied).toBe(false);
    expect(get("esc-3-1")).toMatchObject({ status: "resolved", resolution: "First" });
    expect(has("archive/2026-03-03/esc-7-1.json") && has("archive/2026-03-03/esc-2-1.json")).toBe(true);
  });

  test("gives a swept member a late resolution, and leaves a ruled one alone", async () => {
    const { queue, get } = await project([cluster("esc-7-1", ["esc-1-1", "esc-2-1"])], {
      "archive/2026-01-01/esc-1-1.json": record("esc-1-1", {
        status: "dismissed",
        resolved_by: "auto-dismissed",
      }),
      "archive/2026-01-01/esc-2-1.json": record("esc-2-1", { status: "resolved", resolution: "Mine" }),
    });
    await resolveEscalation(context, queue, ruling());
    expect(get("esc-1-1").late_resolutions).toMatchObject([{ resolution: "Go on" }]);
    expect(get("esc-2-1")).toMatchObject({ resolution: "Mine", late_resolutions: [] });
  });

  test("lists what is related and still pending", async () => {
    const { queue } = await project([
      cluster("esc-7-1", ["esc-7-3", "esc-1-1"]),
      record("esc-7-3"),
      record("esc-7-2"),
      record("esc-7-10"),
      cluster("esc-8-1", ["esc-7-3", "esc-1-1"]),
      cluster("esc-9-1", ["esc-7-1"]),
      record("esc-6-1", { members: ["esc-1-1"] }),
    ]);
    const { related_pending } = await resolveEscalation(context, queue, ruling());
    expect(related_pending.map((row) => [row.id, row.same_task, row.shared_member])).toEqual([
      ["esc-7-10", true, null],
      ["esc-7-2", true, null],
      ["esc-8-1", false, "esc-1-1"],
      ["esc-9-1", false, "esc-7-1"],
    ]);
  });

  test("while members are being folded in strands none of them", async () => {
    const ids = ["esc-1-1", "esc-2-1", "esc-3-1", "esc-4-1"];
    const { queue, get } = await project([
      cluster("esc-7-1", [], { root_cause: "db-pool" }),
      ...ids.map((id) => record(id)),
    ]);
    await Promise.all([
      ...ids.map((id) => promoteToL2(context, queue, promotion([id]))),
      resolveEscalation(context, queue, ruling()),
    ]);
    const waiting = (await queue.pending()).records.flatMap(({ members }) => members);
    for (const id of ids) expect(get(id).status).toBe(waiting.includes(id) ? "pending" : "resolved");
  });
});

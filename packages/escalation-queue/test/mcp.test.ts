import { until } from "@watchbill/testkit";
import { describe, expect, test } from "vitest";
import { overHttp, overStdio } from "./mcp-clients.ts";
import { filing, project, promotion, record } from "./queue-fixture.ts";

const bare = (result) => "error" in result && !("code" in result);

describe.each([
  ["stdio", overStdio],
  ["HTTP", overHttp],
])("over %s", (_name, open) => {
  test("every queue tool works, and names its store", async () => {
    const { box, queue } = await project();
    const { client, call } = await open(box);
    const { tools } = await client.listTools();
    expect(tools).toHaveLength(13);
    for (const { description } of tools) {
      expect(description).toContain(`\nTHIS ENDPOINT SERVES: ${queue.id} (kind=project, project=shop).\n`);
    }
    expect(tools.find(({ name }) => name === "resolve_issue").inputSchema).toMatchObject({
      required: ["escalation_id", "resolution"],
      properties: { action: { description: expect.stringContaining("close_only") } },
    });

    const report = filing({
      severity: null,
      project_root: box.project,
      evidence: [{ observation: "Load is 9" }],
    });
    expect(await call("escalate_info", report)).toEqual({ id: "esc-7-1", status: "queued", level: 0 });
    expect(await call("escalate_blocker", { ...report, level: 1 })).toEqual({
      id: "esc-7-2",
      status: "queued",
      level: 1,
      action: "terminate_cleanly",
    });
    expect(await call("get_pending_escalations")).toMatchObject([
      { severity: "info" },
      { severity: "blocking" },
    ]);
    expect(await call("promote_to_l2", promotion(["esc-7-2"]))).toMatchObject({
      id: "esc-7-3",
      status: "created",
    });
    expect(await call("get_pending_escalations", { level: 2, compact: true })).toMatchObject([
      { member_ids: ["esc-7-2"] },
    ]);

    const escalation_id = "esc-7-3";
    expect(await call("stamp_triage", { escalation_id, triaged_by: "w" })).toMatchObject({ triaged_by: "w" });
    expect(await call("amend_escalation", { escalation_id, summary: "New" })).toMatchObject({
      amendment_recorded: true,
    });
    expect(await call("declare_pin", { escalation_id, declared_by: ["x"] })).toMatchObject({
      pin_declared_by: ["x"],
    });
    const ruling = { escalation_id, resolution: "Grow it" };
    expect(await call("resolve_issue", ruling)).toMatchObject({
      code: "declared_pin_refused",
      declared_pins: [{ escalation_id }],
    });
    expect(
      await call("resolve_issue", { ...ruling, acknowledge_declared_pins: [escalation_id] }),
    ).toMatchObject({ applied: true, related_pending: [{ id: "esc-7-1" }] });
    expect(await call("get_escalation", { escalation_id: "esc-7-2" })).toMatchObject({
      status: "resolved",
      evidence: report.evidence,
    });
    expect(await call("get_task_escalations", { task_id: "7" })).toHaveLength(3);
    expect(
      await call("get_task_escalations", { task_id: "7", status: "resolved", agent_role: "coder" }),
    ).toHaveLength(1);

    expect(await call("amend_escalation", { escalation_id, summary: "x" })).toMatchObject({
      code: "not_pending",
      status: "resolved",
    });
    expect(await call("stamp_triage", { escalation_id })).toSatisfy(bare);
    expect(await call("get_escalation", { escalation_id: "esc-9-9" })).toSatisfy(bare);
    expect(await call("escalate_info", filing({ severity: "high" }))).toSatisfy(bare);
    expect(await call("get_pending_escalations", { project_root: box.home })).toSatisfy(bare);
    expect(await call("resolve_issue", { ...ruling, terminate: false, resolution_class: "odd" })).toSatisfy(
      bare,
    );
    await expect(call("resolve_issue", { ...ruling, acton: "park" })).rejects.toThrow(/acton/);
  });

  test("a worker asks and waits, but cannot answer itself", async () => {
    const { box, queue, run } = await project([record("esc-7-1")]);
    const { call } = await open(box, { identity: "worker", levels: "0, 1" });
    const question = { question: "Ship it?", options: ["Yes", "No"], worktree: box.project };
    const { id, ...asked } = await call("ask_human", question);
    expect(asked).toMatchObject({ status: "pending", joined: false });
    expect(await call("ask_human", question)).toMatchObject({ id, joined: true });
    expect((await call("ask_human", { ...question, worktree: box.home })).id).toBe("esc-ask-2");
    expect(await call("resolve_issue", { escalation_id: id, resolution: "Yes" })).toMatchObject({
      code: "level_forbidden",
    });
    expect(await call("wait_for_answer", { escalation_id: id, timeout_seconds: 0 })).toMatchObject({
      timed_out: true,
    });

    const waiting = call("wait_for_answer", { escalation_id: id });
    const own = { escalation_id: "esc-7-1" };
    expect((await call("stamp_triage", { ...own, triaged_by: "x" })).triaged_by).toBe("worker");
    expect(
      (await call("amend_escalation", { ...own, summary: "s", agent_role: "x" })).amendments,
    ).toMatchObject([{ agent_role: "worker" }]);
    expect((await call("declare_pin", { ...own, declared_by: ["x"] })).pin_declared_by).toEqual(["x"]);
    expect(await call("promote_to_l2", promotion(["esc-7-1"]))).toMatchObject({ code: "level_forbidden" });
    const ruling = { ...own, resolution: "Done", resolved_by: "x", acknowledge_declared_pins: ["esc-7-1"] };
    expect((await call("resolve_issue", ruling)).resolved_by).toBe("worker");

    await run(["resolve", id, "--resolution", "Yes"]);
    expect(await waiting).toMatchObject({ resolution: "Yes", timed_out: false });
    await until(async () => (await queue.getAsks([id])).get(id).collected);
    expect(await call("ask_human", question)).toMatchObject({ status: "pending", joined: false });
  });
});

test("a stdio server ends when its client does, and a missed answer waits for the next one", async () => {
  const { box, run } = await project();
  const { id } = (await run(["ask", "Ship it?"])).json;
  const params = { name: "wait_for_answer", arguments: { escalation_id: id, timeout_seconds: 600 } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  expect(await run(["mcp"], { input })).toMatchObject({
    exitCode: 0,
    json: { result: { structuredContent: { timed_out: true } } },
  });
  await run(["resolve", id, "--resolution", "Yes"]);
  const { call } = await overStdio(box);
  expect(await call("ask_human", { question: "Ship it?" })).toMatchObject({ id, resolution: "Yes" });
});

test("a reconciliation store says so, and refuses any project", async () => {
  const { box } = await project([], { "../reconciliation/escalations/esc-1.seq": "1" });
  const { client, call } = await overStdio(box, {}, ["--queue-dir", "data/reconciliation/escalations"]);
  expect((await client.listTools()).tools[0].description).toContain("(kind=reconciliation, project=n/a).");
  expect(await call("get_pending_escalations", { project_root: box.project })).toSatisfy(bare);
});

test("--worker offers no tool that rules", async () => {
  const { box, get } = await project([record("esc-7-1")]);
  const { client, call } = await overStdio(box, {}, ["--worker"]);
  expect((await client.listTools()).tools).toHaveLength(9);
  await expect(call("resolve_issue", { escalation_id: "esc-7-1", resolution: "Yes" })).rejects.toThrow(
    /not found/,
  );
  expect(get("esc-7-1").status).toBe("pending");
});

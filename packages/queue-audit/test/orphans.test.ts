import { readdirSync } from "node:fs";
import { openFiles } from "@watchbill/storage/files/storage";
import { sandbox } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { record, stored } from "./records.ts";

const QUEUE = "data/reconciliation/escalations";
const stale = (id, fields = {}) =>
  record(id, { level: 1, category: "reconciliation_stale_gate_backlog", project_id: "shop", ...fields });

function fleet(...records) {
  const box = sandbox({ ...stored(QUEUE, ...records), ...ORCHESTRATED });
  new TaskStore(box.project, [
    { id: 1, status: "done" },
    { id: 1, status: "done", tag: "next" },
    { id: 2, status: "deferred" },
    { id: 3, status: "done" },
    { id: 3, status: "cancelled", tag: "next" },
  ]);
  const orphans = (args = [], options = {}) => box.run("queue-audit", ["orphans", ...args], options);
  return {
    box,
    orphans,
    read: async (id) => (await openFiles(() => {}, box.fleet).queues.at(box.path(QUEUE))).get(id),
  };
}

test("reports by default, and with --apply closes only unpinned orphans", async () => {
  const { box, orphans, read } = fleet(
    ...["esc-1-1", "esc-2-1", "esc-3-1"].map((id) => stale(id)),
    stale("esc-1-2", { pin_declared_by: ["task 9"] }),
    stale("esc-1-3", { level: 2 }),
    stale("esc-1-4", { category: "infra_issue" }),
    stale("esc-4-1", { project_id: null, detail: "Stale.\r\n  project_id:  Shop \r\nproject_id: other" }),
  );
  const before = readdirSync(box.path(QUEUE));
  const expected = {
    queue_dir: box.path(QUEUE),
    ...{ scanned: 5, terminal: 2, missing: 1, live: 1, ambiguous: 1, unresolvable: 0, errors: 0 },
    reapable_ids: ["esc-1-1", "esc-4-1"],
    pinned_ids: ["esc-1-2"],
    failed_ids: [],
  };
  expect((await orphans()).json).toEqual({ ...expected, dry_run: true, reaped: 0 });
  expect(readdirSync(box.path(QUEUE))).toEqual(before);

  const { exitCode, json } = await orphans(["--apply"]);
  expect([exitCode, json]).toEqual([0, { ...expected, dry_run: false, reaped: 2 }]);
  expect(await read("esc-1-1")).toMatchObject({
    status: "resolved",
    resolution: expect.stringContaining("task 1 of project shop is done"),
    resolution_class: "moot-terminal-subject",
    resolution_action: null,
    resolved_by: "orphaned-recon-escalation-reaper",
  });
  expect((await read("esc-1-2")).status).toBe("pending");
});

test("an unknown project exits 4 and an empty store 3, and the rest is still reaped", async () => {
  const { box, orphans, read } = fleet(stale("esc-1-1"), stale("esc-7-1", { project_id: "web_log" }));
  const unknown = await orphans(["--apply"]);
  expect([unknown.exitCode, unknown.json]).toMatchObject([4, { unresolvable: 1, reaped: 1 }]);
  expect(unknown.stderr).toContain("web_log is unknown");

  box.write({ "../blog/dark-factory-orchestrator.yaml": "project_id: Web-Log\n" });
  const blog = new TaskStore(box.path("../blog"));
  const empty = await orphans(["--apply"], {
    env: { DASHBOARD_KNOWN_PROJECT_ROOTS: `, ${box.path("../blog")}` },
  });
  expect([empty.exitCode, empty.json.errors, (await read("esc-7-1")).status]).toEqual([3, 1, "pending"]);

  blog.put([{ id: 7, status: "cancelled" }]);
  const known = await orphans(["--apply", "--queue-dir", box.path(QUEUE), "--project-root", "../blog"], {
    cwd: box.home,
  });
  expect([known.exitCode, known.json.reaped]).toEqual([0, 1]);
});

test("a subject that is not a task number is left open", async () => {
  const { orphans } = fleet(stale("esc-x-1", { task_id: "2.1" }));
  expect((await orphans(["--apply"])).json).toMatchObject({ unresolvable: 1, missing: 0, reaped: 0 });
});

test("racing reapers count each record once", async () => {
  const { orphans } = fleet(...[1, 2, 3, 4, 5, 6].map((n) => stale(`esc-1-${n}`)));
  const runs = await Promise.all([1, 2, 3].map(() => orphans(["--apply"])));
  expect(runs.reduce((sum, { json }) => sum + json.reaped, 0)).toBe(6);
});

test("a missing queue, or an orchestrator's, exits 1 without JSON", async () => {
  const { box, orphans } = fleet();
  box.write(stored("data/escalations", stale("esc-1-1")));
  expect(await orphans()).toMatchObject({ exitCode: 1, stdout: "" });
  expect(await orphans(["--queue-dir", "data/escalations", "--apply"])).toMatchObject({
    exitCode: 1,
    stdout: "",
  });
});

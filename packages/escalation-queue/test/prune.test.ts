import { utimesSync } from "node:fs";
import { fileEscalation } from "@watchbill/escalations/operations/file";
import { resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { RETENTION } from "@watchbill/escalations/rules/retention";
import { expect, test } from "vitest";
import { context, filing, project, QUEUE, record } from "./queue-fixture.ts";

const closed = (id, fields) => record(id, { status: "resolved", ...fields });
const OLD = "archive/2020-01-01";

test("prune reports first, and with --apply does just that", async () => {
  const today = new Date().toISOString();
  const { box, queue, run, names } = await project(
    [
      record("esc-1-1", { level: 2, members: ["esc-2-1"] }),
      closed("esc-5-1", { resolved_at: today }),
      closed("esc-6-1", { resolved_at: "2020-01-02" }),
    ],
    {
      [`${OLD}/esc-2-1.json`]: closed("esc-2-1", { members: ["esc-3-1"] }),
      [`${OLD}/esc-3-1.json`]: closed("esc-3-1"),
      [`${OLD}/esc-4-8.json`]: closed("esc-4-8"),
      "archive/other/esc-9-1.json": closed("esc-9-1"),
      "esc-1-1.json.lock": "",
      "esc-4-8.json.lock": "",
      "esc-8.seq.json.lock": "",
      "esc-8-1.json.watchbill.tmp": "{",
    },
  );
  utimesSync(box.path(QUEUE, "esc-8-1.json.watchbill.tmp"), 0, 0);
  const before = names();
  const plan = {
    archived: ["esc-5-1", "esc-6-1"],
    deleted: ["esc-4-8", "esc-6-1"],
    kept: ["esc-2-1", "esc-3-1"],
    locks_removed: 1,
  };
  expect((await run(["prune"])).json).toMatchObject({ ...plan, dry_run: true });
  expect(names()).toEqual(before);
  expect((await run(["prune", "--apply"])).json).toMatchObject({ ...plan, temporary_files_removed: 1 });
  expect(names().filter((name) => /esc-\d+-|esc-8|2020/.test(name))).toEqual([
    OLD,
    `${OLD}/esc-2-1.json`,
    `${OLD}/esc-3-1.json`,
    `archive/${today.slice(0, 10)}/esc-5-1.json`,
    "archive/other/esc-9-1.json",
    "esc-1-1.json",
    "esc-1-1.json.lock",
    "esc-8.seq.json.lock",
  ]);
  expect((await fileEscalation(context, queue, filing({ task_id: "4" }))).id).toBe("esc-4-9");
});

test("a date folder expires once its UTC midnight is over 30 days old", async () => {
  const { queue } = await project([], { [`${OLD}/esc-1-1.json`]: closed("esc-1-1") });
  const limit = Date.parse("2020-01-31T00:00:00Z");
  expect((await queue.prune(limit - RETENTION, false)).deleted).toEqual([]);
  expect((await queue.prune(limit + 1 - RETENTION, false)).deleted).toEqual(["esc-1-1"]);
});

test("nothing is deleted while a record that may be a cluster is unreadable", async () => {
  const { run } = await project([], { "esc-1-1.json": "{", [`${OLD}/esc-2-1.json`]: closed("esc-2-1") });
  const { json, stderr } = await run(["prune", "--apply"]);
  expect(json).toMatchObject({ deleted: [], kept: ["esc-2-1"] });
  expect(stderr).toContain("esc-1-1.json");
});

test("an answer is kept until it has been collected", async () => {
  const { queue, run } = await project();
  const { id } = (await run(["ask", "Ship?"])).json;
  await resolveEscalation(context, queue, { escalation_id: id, resolution: "Yes" });
  const nextYear = Date.now() + 365 * 86_400_000;
  expect((await queue.prune(nextYear - RETENTION, true)).kept).toEqual([id]);
  await run(["wait", id]);
  expect((await queue.prune(nextYear - RETENTION, true)).deleted).toEqual([id]);
});

import { utimesSync } from "node:fs";
import { askHuman, collectAnswer, fileEscalation, resolveEscalation } from "@watchbill/escalations";
import { pruneQueue } from "@watchbill/escalations/legacy/prune";
import { expect, test } from "vitest";
import { filing, project, QUEUE, record } from "./queue-fixture.ts";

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
  expect((await fileEscalation(queue, filing({ task_id: "4" }))).id).toBe("esc-4-9");
});

test("a date folder expires once its UTC midnight is over 30 days old", async () => {
  const { queue } = await project([], { [`${OLD}/esc-1-1.json`]: closed("esc-1-1") });
  const limit = Date.parse("2020-01-31T00:00:00Z");
  expect((await pruneQueue(queue, false, limit)).deleted).toEqual([]);
  expect((await pruneQueue(queue, false, limit + 1)).deleted).toEqual(["esc-1-1"]);
});

test("nothing is deleted while a record that may be a cluster is unreadable", async () => {
  const { run } = await project([], { "esc-1-1.json": "{", [`${OLD}/esc-2-1.json`]: closed("esc-2-1") });
  const { json, stderr } = await run(["prune", "--apply"]);
  expect(json).toMatchObject({ deleted: [], kept: ["esc-2-1"] });
  expect(stderr).toContain("esc-1-1.json");
});

test("an answer is kept until it has been collected", async () => {
  const { queue } = await project();
  const { id } = (await askHuman(queue, { worktree: "/w", question: "Ship?" })).record;
  const answer = await resolveEscalation(queue, { escalation_id: id, resolution: "Yes" });
  const nextYear = Date.now() + 365 * 86_400_000;
  expect((await pruneQueue(queue, true, nextYear)).kept).toEqual([id]);
  collectAnswer(queue, answer, "/w");
  expect((await pruneQueue(queue, true, nextYear)).deleted).toEqual([id]);
});

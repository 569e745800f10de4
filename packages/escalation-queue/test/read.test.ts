import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { pinOf } from "@watchbill/shared/keep-open";
import { needs, runOnTerminal } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { project, QUEUE, record } from "./queue-fixture.ts";

const closed = (id, resolution) => record(id, { status: "resolved", resolution });

test("the root wins, then the newest date, then any depth", async () => {
  const { queue } = await project([record("esc-1-1")], {
    "archive/2026-01-01/esc-1-1.json": closed("esc-1-1", "old"),
    "archive/2026-01-01/esc-2-1.json": closed("esc-2-1", "old"),
    "archive/2026-02-01/esc-2-1.json": closed("esc-2-1", "new"),
    "archive/2025/12/esc-3-1.json": closed("esc-3-1", "deep"),
    "archive/2026-02-01/esc-4-1.json": "{",
  });
  const ids = ["esc-1-1", "esc-2-1", "esc-3-1"];
  const found = await queue.getMany([...ids, "esc-4-1", "esc-5-1", "../x"]);
  for (const records of [
    await Promise.all(ids.map((id) => queue.get(id))),
    ids.map((id) => found.records.get(id)),
    (await queue.all()).records,
  ]) {
    expect(records.map((each) => each.resolution)).toEqual([null, "new", "deep"]);
  }
  expect([...found.unreadable.keys()].sort()).toEqual(["../x", "esc-4-1"]);
  expect(await queue.get("esc-5-1")).toBeUndefined();
  await expect(queue.get("../esc-1-1")).rejects.toThrow(/separator/);
});

needs("mkfifo", "bad files", () => {
  test("are named and skipped, and hang nothing", async () => {
    const { box, run } = await project([], {
      "esc-1-1.json": `\ufeff${JSON.stringify(record("esc-1-1"), null, 2).replaceAll("\n", "\r\n")}`,
      "esc-2-1.json": Buffer.from([0xff, 0xfe]),
      "esc-3-1.json": { id: "esc-3-1" },
      "esc-4-1.json": "[]",
    });
    mkdirSync(box.path(QUEUE, "esc-5-1.json"));
    execFileSync("mkfifo", [box.path(QUEUE, "esc-6-1.json")]);
    for (const form of [[], ["--compact"]]) {
      const result = await run(["list", ...form]);
      expect(result).toMatchObject({ exitCode: 0, json: [{ id: "esc-1-1" }] });
      for (const task of [2, 3, 4, 5, 6]) expect(result.stderr).toContain(`esc-${task}-1.json`);
    }
  });
});

test("values of the wrong type keep a question visible and pinned", async () => {
  const odd = { task_id: 7, level: "2", status: null, detail: null, pin_declared_by: "task-9", extra: [1] };
  const { queue } = await project([record("esc-7-1", odd)]);
  const [read] = (await queue.pending()).records;
  expect(read).toMatchObject({
    task_id: "7",
    level: 2,
    detail: "",
    members: [],
    resolution: null,
    extra: [1],
  });
  expect(pinOf(read).owner).toBe("task-9");
  expect(pinOf({ pin_declared_by: [" "], root_cause: "" })).toBeUndefined();
});

test("list filters, orders by instant, and compacts", async () => {
  const { run } = await project(
    [
      record("esc-1-1", { level: 2, members: ["esc-2-1"], timestamp: "2026-03-02T09:00:00+00:00" }),
      record("esc-2-1", { timestamp: "2026-03-02T10:00:00+05:00" }),
    ],
    { "archive/2026-03-03/esc-2-2.json": closed("esc-2-2", "done") },
  );
  expect((await run(["list", "--ids"])).lines).toEqual(["esc-2-1", "esc-1-1"]);
  expect((await run(["list", "--ids", "--task-id", "2", "--status", "all"])).lines).toEqual([
    "esc-2-1",
    "esc-2-2",
  ]);
  const rows = (await run(["list", "--compact", "--level", "2"])).json;
  expect(rows).toMatchObject([{ id: "esc-1-1", member_ids: ["esc-2-1"] }]);
  expect(Object.keys(rows[0])).toHaveLength(19);
  expect(await run(["show", "esc-9-9"])).toMatchObject({ exitCode: 1, json: { code: "not_found" } });
});

needs("script", "on a terminal", () => {
  test("record text cannot reach the terminal as escapes or headings", async () => {
    const { box } = await project([
      record("esc-1-1", { summary: "a\x1b]0;title\x07\nRuling (resume)\nyes" }),
    ]);
    const command = "escalation-queue list; escalation-queue show esc-1-1";
    const { stdout } = await runOnTerminal(box, command);
    expect(stdout).toMatch(/SEVERITY.*esc-1-1.*Summary/s);
    expect(stdout).not.toContain("\x1b");
    expect(stdout).not.toMatch(/^Ruling/m);
  });
});

import { readdirSync, renameSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { createDatabase, TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { openDatabase } from "../src/sqlite.ts";
import { openTasksDb, openTasksDbIfPresent, tasksDbPath } from "../src/tasks-db.ts";

const STORE = ".taskmaster/tasks/tasks.db";

test.each([
  ["absent", {}],
  ["is_a_directory", { [`${STORE}/file`]: "" }],
  ["empty_stub", { [STORE]: "" }],
  ["not_a_database", { [STORE]: "plain text\n".repeat(200) }],
])("refuses a store as %s", async (code, files) => {
  const box = sandbox(files);
  await expect(openTasksDb(box.project)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(box.path(STORE)),
  });
});

test("only an absent store is optional", async () => {
  const box = sandbox();
  expect(await openTasksDbIfPresent(box.project)).toBeUndefined();
  createDatabase(tasksDbPath(box.project));
  await expect(openTasksDbIfPresent(box.project)).rejects.toMatchObject({ code: "no_tables" });
});

test("sees a live writer's commits, but not its open transaction, under an awkward path", async () => {
  const root = sandbox().path("a#b?c%20");
  const store = new TaskStore(root, [{ id: 42, metadata: { files: ["a.ts"] } }]);
  const tasks = await openTasksDb(root);
  store.put([{ id: 42, tag: "next", status: "done", metadata: "{broken" }]);
  store.connection.exec("BEGIN; DELETE FROM tasks");
  expect(tasks.find("042")).toMatchObject([
    { tag: "master", id: "42", description: "", priority: "medium", metadata: { files: ["a.ts"] } },
    { tag: "next", status: "done", metadata: {}, metadataFault: expect.stringContaining("not valid JSON") },
  ]);
  expect(tasks.list("next")).toHaveLength(1);
  expect(tasks.find("42.1")).toEqual([]);
  expect(tasks.find("9".repeat(40))).toEqual([]);
});

test("never writes", async () => {
  const database = await openDatabase(new TaskStore(sandbox().project, [{ id: 1 }]).path);
  expect(() => database.rows("DELETE FROM tasks")).toThrow(/readonly/);
});

test("reopening costs no descriptors, and follows a replaced store", async () => {
  const box = sandbox();
  new TaskStore(box.project, [{ id: 1 }]);
  await openTasksDb(box.project);
  const before = readdirSync("/dev/fd").length;
  for (let round = 0; round < 50; round++) (await openTasksDb(box.project)).find("1");
  expect(readdirSync("/dev/fd").length).toBeLessThan(before + 5);
  renameSync(box.path(".taskmaster"), box.path("old"));
  new TaskStore(box.project, [{ id: 2 }]);
  expect((await openTasksDb(box.project)).statuses()).toEqual([
    { tag: "master", id: "2", status: "pending" },
  ]);
});

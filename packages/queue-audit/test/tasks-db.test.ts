import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";

const tasks = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: n + 1, description: "x".repeat(200) }));

async function audit(box, ...args) {
  const { exitCode, json } = await box.run("queue-audit", ["tasks-db", ...args]);
  return { exitCode, ...json };
}

test("reports a lost task, even behind new ones, until the loss is accepted", async () => {
  const box = sandbox();
  const store = new TaskStore(box.project, tasks(3));
  expect(await audit(box)).toMatchObject({ exitCode: 0, integrity: "ok", count: 3, previous_count: null });
  store.put(tasks(5));
  store.connection.exec("DELETE FROM tasks WHERE id = 2");
  const lost = { exitCode: 1, status: "tasks_lost", count: 4, previous_count: 3, missing: ["master#2"] };
  expect(await audit(box)).toMatchObject(lost);
  expect(await audit(box)).toMatchObject(lost);
  expect(await audit(box, "--accept")).toMatchObject({ exitCode: 0 });
  expect(await audit(box)).toMatchObject({ exitCode: 0, previous_count: 4, missing: [] });

  const [reading] = readdirSync(`${box.fleet}/audits`);
  box.write({ [reading]: "{" }, `${box.fleet}/audits`);
  expect(await audit(box)).toMatchObject({ exitCode: 1, code: "bad_reading" });
});

test("a damaged page, and an empty file, both fail", async () => {
  const box = sandbox();
  const store = new TaskStore(box.path("source"), tasks(300));
  store.checkpoint();
  box.write({ ".taskmaster/tasks/tasks.db": readFileSync(store.path).fill(0xff, 10 * 4096, 11 * 4096) });
  expect(await audit(box)).toMatchObject({ exitCode: 1, code: "corrupt", integrity: expect.any(Array) });
  writeFileSync(box.path(".taskmaster/tasks/tasks.db"), "");
  expect(await audit(box)).toMatchObject({ exitCode: 1, code: "empty_stub" });
});

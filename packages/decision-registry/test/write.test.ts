import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { holdLock, needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { writeDecision } from "../src/index.ts";
import { fleet } from "./fixtures.ts";

const WRITE = ["write-decision", "--id", "esc-7-1", "--text", "Ship it?"];

test("a decision is stored as one line, under its folded project and canonical queue", async () => {
  const { box, run, folder, queue, stored } = fleet();
  symlinkSync(queue, join(box.home, "q"));
  const result = await run(
    ...[
      "write-decision",
      "--id",
      "esc/7",
      "--project",
      " DF ",
      "--text",
      "Café?",
      "--escalations-dir",
      "~/q",
    ],
    ...["--task-id", "7", "--escalation-id", "esc-7-1", "--severity", "blocking"],
  );
  expect(result).toMatchObject({ exitCode: 0, stdout: "dark_factory-esc/7\n" });
  expect(result.stderr).toContain("dark_factory");
  const path = join(folder, "dark_factory-esc-7.json");
  expect(box.read(path)).toBe(
    `{"id": "dark_factory-esc/7", "project": "dark_factory", "text": "Caf\\u00e9?", "filed_at": "${stored("dark_factory-esc-7").filed_at}", "session_id": null, "task_id": "7", "escalation_id": "esc-7-1", "options": null, "manual_boost": 0, "state": "open", "severity": "blocking", "escalations_dir": "${queue}", "closing_evidence": "", "closed_at": "", "record_slug": "", "audit_outcomes": []}`,
  );
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["dark_factory-esc-7.json", "dark_factory-esc-7.json.lock"]);
});

test("the caller's session record is linked through CLAUDE_PID", async () => {
  const { box, scope, stored } = fleet();
  const session = { session_slug: "s-1", status: "running", claude_owner_pid: process.pid };
  box.write({ [`sessions-by-pid/${process.pid}`]: "s-1\n", "sessions/s-1/record.json": session }, box.fleet);
  const result = await box.run("decision-registry", [...WRITE, ...scope], {
    env: { CLAUDE_PID: `${process.pid}` },
  });
  expect(result).toMatchObject({ stdout: "shop-esc-7-1\n", stderr: "" });
  expect(stored().record_slug).toBe("s-1");
});

test.each(["", " <unknown> "])("the queue %j is refused before any file is made", async (queue) => {
  const { box, run } = fleet();
  const result = await run(...WRITE, "--project", "shop", "--escalations-dir", queue);
  expect(result).toMatchObject({ exitCode: 0, stdout: "" });
  expect(result.stderr).toContain("write-decision refused: --escalations-dir");
  expect(existsSync(box.fleet)).toBe(false);
});

test("a fault exits 0 with no id and says why; bad usage exits 2", async () => {
  const { box, run, scope } = fleet();
  box.write({ decisions: "in the way" }, box.fleet);
  expect(await run(...WRITE, ...scope)).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("decisions"),
  });
  expect(await run(...WRITE, "--project", "shop")).toMatchObject({ exitCode: 2, stdout: "" });
  expect(await run(...WRITE, ...scope, "--id", "a\nb")).toMatchObject({ exitCode: 2, stdout: "" });
});

test("a corrupt record is set aside, never over an earlier one", async () => {
  const { box, folder, queue, registry, stored } = fleet();
  for (const [index, text] of ["{cut", '{"id": "no other keys"}'].entries()) {
    box.write({ "shop-a.json": text }, folder);
    const { warnings } = await writeDecision(registry, {
      id: "a",
      project: "shop",
      text: "?",
      escalationsDir: queue,
    });
    expect(warnings.join()).toContain(`shop-a.json.corrupt-${index + 1}`);
    expect(box.read(folder, `shop-a.json.corrupt-${index + 1}`)).toBe(text);
  }
  expect(stored("shop-a").state).toBe("open");
  expect((await registry.decisions.all()).unreadable).toEqual([]);
});

test("ids that share a file name do not merge", async () => {
  const { queue, registry, stored } = fleet();
  const file = (id) => writeDecision(registry, { id, project: "shop", text: id, escalationsDir: queue });
  await file("a/b");
  await expect(file("a-b")).rejects.toThrow("holds another decision, shop-a/b");
  expect(stored("shop-a-b").text).toBe("a/b");
});

test("a record under the bare id is continued by its own project only", async () => {
  const { queue, registry, store } = fleet();
  store({ id: "esc-7-1", project: "SHOP" });
  const idFor = async (project) =>
    (await writeDecision(registry, { id: "esc-7-1", project, text: "?", escalationsDir: queue })).decision.id;
  expect([await idFor("shop"), await idFor("mill")]).toEqual(["esc-7-1", "mill-esc-7-1"]);
});

test("a rewrite keeps values of unexpected types, and long numbers", async () => {
  const { box, folder, queue, registry } = fleet();
  const odd = '"manual_boost": "high", "x_big": 12345678901234567890';
  box.write(
    { "shop-a.json": `\ufeff{"id": "shop-a", "project": "shop", "text": "", "filed_at": 5, ${odd}}\r\n` },
    folder,
  );
  await writeDecision(registry, { id: "a", project: "shop", text: "Filled", escalationsDir: queue });
  const saved = box.read(folder, "shop-a.json");
  for (const part of ['"text": "Filled"', '"filed_at": 5', ...odd.split(", ")]) expect(saved).toContain(part);
});

test("two projects with one folder name get a decision each, but a project's two queues share one", async () => {
  const { box, run } = fleet();
  const idFrom = async (queue) => {
    box.write({ ".keep": "" }, queue);
    return (await run(...WRITE, "--project", "shop", "--escalations-dir", queue)).stdout;
  };
  expect(await idFrom("data/escalations")).toBe("shop-esc-7-1\n");
  expect(await idFrom("data/reconciliation/escalations")).toBe("shop-esc-7-1\n");
  expect(await idFrom("../fork/shop/data/escalations")).toMatch(/^shop-q[0-9a-f]{10}-esc-7-1\n$/);
});

needs("flock", "beside another holder of the lock", () => {
  test("a filing gives up with no id rather than write", async () => {
    const { box, folder, scope, store, stored } = fleet();
    const before = store({ text: "Old" });
    await holdLock(box, join(folder, "shop-esc-7-1.json.lock"));
    const result = await box.run("decision-registry", [...WRITE, ...scope], {
      env: { WATCHBILL_LOCK_TIMEOUT: "0.1" },
    });
    expect(result).toMatchObject({ exitCode: 0, stdout: "", stderr: expect.stringContaining(".json.lock") });
    expect(stored()).toEqual(before);
  });
});

test("broken settings are named, and do not stop a filing", async () => {
  const { box, run, scope } = fleet();
  box.write({ "watchbill.json": "{cut" }, box.fleet);
  expect(await run(...WRITE, ...scope)).toMatchObject({
    stdout: "shop-esc-7-1\n",
    stderr: expect.stringContaining("watchbill.json"),
  });
});

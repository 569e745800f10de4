import { existsSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { holdLock, needs, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { fleet } from "./fixtures.ts";

test("a reap closes what its own project and queue have settled, and changes only the state", async () => {
  const { box, folder, queue, raise, run, store, stored } = fleet();
  box.write({ "esc-1-1.json": { status: "resolved" } }, queue);
  raise("esc-2-1", { status: "resolved" }, "archive/2026-03-01");
  raise("esc-2-1", { status: "dismissed" }, "archive/2026-03-02/deeper");
  raise("esc-3-1");
  raise("esc-3-1", { status: "resolved" }, "archive/2026-03-01");
  raise("esc-4-1", { status: "resolved" }, "archive/2026-03-01");
  box.write({ "esc-4-1.json": "{cut" }, queue);
  box.write({ "corrupt.json": "{cut" }, folder);
  const closing = [
    store({ id: "a", escalation_id: "esc-1-1", project: "Shop_", x_later: 1 }),
    store({ id: "b", escalation_id: "esc-2-1", escalations_dir: "" }),
  ];
  const staying = [
    { escalation_id: "esc-3-1" },
    { escalation_id: "esc-4-1" },
    { escalation_id: "esc-5-1" },
    { escalation_id: null },
    { escalation_id: "*" },
    { escalation_id: "archive/2026-03-01/esc-2-1" },
    { escalation_id: "esc-1-1", project: "mill" },
    { escalation_id: "esc-1-1", escalations_dir: "/other" },
    { escalation_id: "esc-1-1", escalations_dir: "<unknown>" },
    { escalation_id: "esc-1-1", state: "dropped" },
  ].map((fields, index) => store({ id: `stays-${index}`, ...fields }));
  symlinkSync(queue, join(box.home, "q"));

  const result = await run("reap-decisions", "--project", "shop", "--escalations-dir", "~/q");

  expect(result).toMatchObject({ exitCode: 0, lines: ["a answered", "b dropped"] });
  expect(result.stderr).toMatch(/corrupt\.json.*esc-4-1\.json/s);
  expect([stored("a"), stored("b")]).toEqual([
    { ...closing[0], state: "answered" },
    { ...closing[1], state: "dropped" },
  ]);
  expect(staying.map(({ id }) => stored(id))).toEqual(staying);
});

test("a reap of an empty fleet is silent and creates nothing", async () => {
  const { box, run, scope } = fleet();
  expect(await run("reap-decisions", ...scope)).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  expect(existsSync(box.fleet)).toBe(false);
});

test("a reap with a blank queue, as from an unset variable, says that it did nothing", async () => {
  const result = await fleet().run("reap-decisions", "--project", "shop", "--escalations-dir", "");
  expect(result).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("names no queue"),
  });
});

test("--expect-matches lists the projects on record, unless a declined alias explains the miss", async () => {
  const { box, run, scope, store } = fleet();
  for (const [id, project] of ["mill", "Zoo", "zoo", "barn"].entries())
    store({ id: `${id}`, project, state: "dropped" });
  const reap = async (...args) => (await run("reap-decisions", ...scope, "--expect-matches", ...args)).stderr;
  expect(await reap()).toMatch(/^.*ZERO.*zoo=2, barn=1, mill=1\n$/);
  expect(await reap("--project", "mill")).toBe("");
  box.write({ "watchbill.json": { declined_project_aliases: { Shop: "mill" } } }, box.fleet);
  expect(await reap()).toMatch(/^.*DECLINED.*--project mill\n$/);
});

test("a migration rewrites only the project, and a dry run takes no locks", async () => {
  const { box, folder, run, store, stored } = fleet();
  box.write({ "watchbill.json": { project_aliases: { store: "shop" } } }, box.fleet);
  const before = store({ id: "a", project: "df", state: "answered" });
  store({ id: "b", project: "Store" });
  store({ id: "c" });
  const changes = ["a df -> dark_factory", "b Store -> shop"];
  expect((await run("migrate-decision-projects", "--dry-run")).lines).toEqual(changes);
  expect(readdirSync(folder)).toEqual(["a.json", "b.json", "c.json"]);
  expect((await run("migrate-decision-projects")).lines).toEqual(changes);
  expect(stored("a")).toEqual({ ...before, project: "dark_factory" });
  expect((await run("migrate-decision-projects")).stdout).toBe("");
});

function hasOpen(pid, path) {
  const target = (descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
    } catch {
      return undefined;
    }
  };
  return readdirSync(`/proc/${pid}/fd`).some((descriptor) => target(descriptor) === path);
}

needs("flock", "a record that changes while a sweep waits for its lock", () => {
  test.each([
    ["reap-decisions", {}, { state: "dropped" }],
    ["reap-decisions", {}, { escalation_id: "esc-7-2" }],
    ["backfill-queue-stamps", { escalations_dir: "" }, { escalations_dir: "/other" }],
  ])("%s of %j leaves %j alone", async (verb, fields, change) => {
    const { box, folder, queue, raise, scope, store, stored } = fleet();
    raise("esc-7-1", { status: "resolved" });
    store(fields);
    const lock = join(folder, "shop-esc-7-1.json.lock");
    const holder = await holdLock(box, lock);
    const flags = verb === "reap-decisions" ? scope : ["--queue", queue, "--apply"];
    const sweep = box.start("decision-registry", [verb, ...flags]);
    await until(() => hasOpen(sweep.pid, lock));
    const changed = store(change);
    holder.process.stdin.end();
    expect((await sweep.finished).exitCode).toBe(0);
    expect(stored()).toEqual(changed);
  });
});

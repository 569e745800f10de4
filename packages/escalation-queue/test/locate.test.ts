import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { fileEscalation } from "@watchbill/escalations/operations/file";
import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { context, filing, flags } from "./queue-fixture.ts";

const CONFIG = "dark-factory-orchestrator.yaml";

test("a newcomer's worktrees share one queue outside the repository, and reading creates nothing", async () => {
  const box = sandbox();
  box.repository({ "a.txt": "a" });
  box.git(["worktree", "add", "--quiet", "../linked"]);
  expect((await box.run("escalation-queue", ["list"])).json).toEqual([]);
  expect(existsSync(box.fleet)).toBe(false);

  await box.run("escalation-queue", ["file", ...flags(filing())], { cwd: "../linked" });
  expect((await box.run("escalation-queue", ["list", "--ids"])).lines).toEqual(["esc-7-1"]);
  expect(box.git(["status", "--porcelain", "--ignored"])).toBe("");
  expect(readdirSync(box.path("../linked")).sort()).toEqual([".git", "a.txt"]);
  const { lines } = await box.run("escalation-queue", ["where"]);
  expect(lines[0]).toContain(`queue_dir=${box.fleet}/queues/shop-`);
  expect(lines.slice(1)).toEqual([
    "kind=project",
    "project=shop",
    `project_root=${box.project}`,
    "orchestrator=false",
    expect.stringMatching(/^watcher_lease=watcher-shop-[0-9a-f]{16}$/),
    expect.stringMatching(/^loop_lease=watch-loop-shop-[0-9a-f]{16}$/),
    expect.stringMatching(/^loop_exclude_file=.*\/\.watch-loop-exclude$/),
  ]);
});

test("two projects with one folder name get a queue each, and both become known", async () => {
  const box = sandbox({ "a/My-App/x": "", "b/My-App/x": "" });
  const queues = await Promise.all(
    ["a", "b"].map((parent) => context.storage.queues.locate({ projectRoot: box.path(parent, "My-App") })),
  );
  for (const queue of queues) expect((await fileEscalation(context, queue, filing())).id).toBe("esc-7-1");
  expect(queues.map((queue) => queue.project)).toEqual(["my_app", "my_app"]);
  const known = (await context.storage.queues.list()).records.map(({ id }) => id);
  expect(known).toEqual(expect.arrayContaining(queues.map(({ id }) => id)));
});

test("the config's queue comes first, then data/escalations unless only the gate's state is there", async () => {
  const box = sandbox({ "data/escalations/b3-state.json": "{}" });
  const dir = async () => (await context.storage.queues.locate({ projectRoot: box.project })).id;
  expect(await dir()).toContain("/queues/shop-");
  box.write({ "data/escalations/esc-1.seq": "1" });
  expect(await dir()).toBe(box.path("data/escalations"));
  box.write({ [CONFIG]: "escalation:\n  queue_dir: var/queue\n" });
  expect(await dir()).toBe(box.path("var/queue"));
});

test("a queue is owned or not whatever the current folder", async () => {
  const box = sandbox({
    [CONFIG]: "",
    "other/x": "",
    [`custom/${CONFIG}`]: "escalation: {queue_dir: a/b/c}",
  });
  const at = (path) => context.storage.queues.at(box.path(path));
  expect(await at("data/escalations")).toMatchObject({ orchestrated: true, projectRoot: box.project });
  expect(await at("custom/a/b/c")).toMatchObject({ orchestrated: true, project: "custom" });
  expect(await at("other/data/escalations")).toMatchObject({ orchestrated: false, project: "other" });
  expect(await at("elsewhere")).toMatchObject({ orchestrated: false, project: undefined });
  expect(await at("data/reconciliation/escalations")).toMatchObject({
    orchestrated: false,
    kind: "reconciliation",
    project: "shop",
  });
});

test("a symbolic link or a broken config does not hide the owner", async () => {
  const box = sandbox({ [CONFIG]: "", [`broken/${CONFIG}`]: "escalation: [" });
  mkdirSync(box.path("../disk/escalations"), { recursive: true });
  symlinkSync(box.path("../disk"), box.path("data"));
  expect(await context.storage.queues.at(box.path("data/escalations"))).toMatchObject({
    id: box.path("../disk/escalations"),
    orchestrated: true,
  });
  expect((await context.storage.queues.at(box.path("broken/data/escalations"))).orchestrated).toBe(true);
});

test("a mistyped --queue-dir is a usage error", async () => {
  const box = sandbox();
  const result = await box.run("escalation-queue", ["file", "--queue-dir", "typo", ...flags(filing())]);
  expect(result).toMatchObject({ exitCode: 2, stdout: "" });
  expect(readdirSync(box.project)).toEqual([]);
});

test("a question that cannot be stored names the folder and the way round", async () => {
  const box = sandbox({ "../fleet": "a file in the way" });
  const result = await box.run("escalation-queue", ["file", ...flags(filing())]);
  expect(result).toMatchObject({ exitCode: 1, json: { code: "cannot_store" } });
  expect(result.stderr).toMatch(/fleet\/queues\/shop-.*escalation-queue mcp/s);
});

test("where warns of a project root in which agents would find another project", async () => {
  const box = sandbox();
  box.repository({ "src/a": "" });
  box.git(["worktree", "add", "--quiet", "../side"]);
  const warnings = async (root) =>
    (await box.run("escalation-queue", ["where", "--project-root", root])).stderr;
  for (const root of ["../side", "src"])
    expect(await warnings(root)).toContain(`the project ${box.project},`);
  expect(await warnings(".")).toBe("");
});

// Ways in which a question's folder, record or settings change under it.
import { chownSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { escalationBuilder, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";

const QUEUE = "data/escalations";
const CONFIG = "dark-factory-orchestrator.yaml";
const record = escalationBuilder(() => ({ level: 2 }));

function project(folder = ".", queue = QUEUE) {
  const box = sandbox();
  box.repository({}, folder);
  if (queue) mkdirSync(box.path(folder, queue), { recursive: true });
  const run = (program, args, cwd = folder) => box.run(program, args, { cwd });
  return {
    box,
    run,
    ask: async (text, cwd) => (await run("escalation-queue", ["ask", text], cwd)).json.id,
    brief: async (cwd) => {
      const { live, done, shortfalls } = (await run("prepare-sitting", ["brief", "--json"], cwd)).json;
      const reasons = shortfalls.map(({ reason }) => reason);
      return { open: live.map(({ question }) => question), done: done.length, reasons };
    },
  };
}

test("a queue that moves with its project is a shortfall until a brief finds it again", async () => {
  const { box, ask, brief } = project("work/app");
  await ask("Ship it?");
  await brief();
  renameSync(box.path("work"), box.path("job"));
  expect(await brief(".")).toEqual({
    open: [],
    done: 0,
    reasons: [expect.stringMatching(/moved.*esc-ask-1/)],
  });
  expect(await brief("job/app")).toMatchObject({ open: ["Ship it?"], reasons: [] });
  expect(await brief(".")).toMatchObject({ open: ["Ship it?"], reasons: [] });
});

test("a fleet root that is moved has lost nothing, before or after the answer", async () => {
  const { box, ask, brief } = project(".", null);
  await ask("Ship it?");
  await brief();
  const env = { CLAUDE_FLEET_ROOT: `${box.fleet}-moved` };
  renameSync(box.fleet, env.CLAUDE_FLEET_ROOT);
  const sitting = async (...args) => (await box.run("prepare-sitting", args, { env })).json;
  const { live, shortfalls } = await sitting("brief", "--json");
  expect([live.length, shortfalls]).toEqual([1, []]);
  await sitting("answer", `${live[0].number}=:Yes`);
  expect(await sitting("brief", "--json")).toMatchObject({ live: [], shortfalls: [] });
});

test("git clean and git stash leave a queue alone", async () => {
  const { box, ask, brief } = project();
  await ask("Ship it?");
  expect(box.git(["status", "--porcelain"])).toBe("");
  box.git(["clean", "-fd"]);
  box.git(["stash", "--include-untracked"]);
  expect([await ask("Ship it?"), (await brief()).open]).toEqual(["esc-ask-1", ["Ship it?"]]);
});

test.for([
  ["git clean -fdx", (box) => box.git(["clean", "-fdx"])],
  ["rm of the record", (box) => rmSync(box.path(QUEUE, "esc-ask-1.json"))],
  [
    "emptying the folder",
    (box) => [rmSync, mkdirSync].map((act) => act(box.path(QUEUE), { recursive: true })),
  ],
])("after %s the brief says so until told, and the id is not used again", async ([, remove]) => {
  const { box, ask, brief } = project();
  await ask("Ship it?");
  remove(box);
  expect(await ask("Another?")).toBe("esc-ask-2");
  const { open, done, reasons } = await brief();
  expect([open, done, reasons]).toEqual([["Another?"], 0, [expect.stringMatching(/esc-ask-1/)]]);
  rmSync(/delete (\S+\.json)/.exec(reasons[0])[1]);
  expect((await brief()).reasons).toEqual([]);
});

test("one brief, anywhere, guards a queue of the first release against git clean and a reused id", async () => {
  const { box, ask, brief } = project();
  await ask("Ship it?");
  const known = join(box.fleet, "known-queues");
  box.write({ [readdirSync(known)[0]]: { queue_dir: box.path(QUEUE), project_root: box.project } }, known);
  for (const path of [join(box.fleet, "last-seen"), box.path(QUEUE, ".gitignore")])
    rmSync(path, { recursive: true });
  await brief(box.home);
  box.git(["clean", "-fd"]);
  expect((await brief()).open).toEqual(["Ship it?"]);
  box.git(["clean", "-fdx"]);
  expect(await ask("Another?")).toBe("esc-ask-2");
});

test("a folder keeps its questions through git init and a move", async () => {
  const box = sandbox();
  const ids = async (cwd) => (await box.run("escalation-queue", ["list", "--ids"], { cwd })).lines;
  await box.run("escalation-queue", ["ask", "Ship it?"]);
  box.repository();
  expect(await ids()).toEqual(["esc-ask-1"]);
  renameSync(box.project, box.path("../shop2"));
  expect(await ids("../shop2")).toEqual(["esc-ask-1"]);
});

test("a record with an unknown status, or no real level beside an orchestrator, is named", async () => {
  const { box, brief } = project();
  const odd = [{ status: "Pending" }, { status: "open" }, { level: null }, { level: "high" }];
  box.write({ [CONFIG]: "{}" });
  box.write(
    Object.fromEntries(odd.map((fields, n) => [`esc-7-${n}.json`, record(`esc-7-${n}`, fields)])),
    QUEUE,
  );
  expect((await brief()).reasons).toEqual(
    [/"Pending"/, /"open"/, /level is null/, /level is "high"/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test.runIf(process.geteuid?.() === 0)("what root makes takes its folder's owner", async () => {
  const { box, ask, run } = project();
  mkdirSync(box.fleet);
  for (const folder of [box.fleet, box.path(QUEUE), box.path(".git")]) chownSync(folder, 1234, 4321);
  await run("decision-registry", ["park", await ask("Ship it?")]);
  await run("prepare-sitting", ["brief"]);
  expect((await run("prepare-sitting", ["answer", "1=:Yes"])).exitCode).toBe(0);
  await run("lease-cli", ["lease-claim", "--name", "w", "--slug", "s", "--pid", "1"]);
  const made = [box.fleet, box.path(QUEUE)].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  expect([...made, box.path(".git/watchbill-id")].filter((path) => lstatSync(path).uid !== 1234)).toEqual([]);
});

test("a misspelt setting is named once, and ~ in a config is the home folder", async () => {
  const { box, run } = project();
  box.write({ [CONFIG]: "escalation: {queue_dir: ~/q}", "../fleet/watchbill.json": { "ntfy-url": "x" } });
  const { json, stderr } = await run("escalation-queue", ["where", "--json"]);
  expect([json.queue_dir, json.orchestrator]).toEqual([join(box.home, "q"), true]);
  expect(stderr).toMatch(/^WARNING: .*"ntfy-url".*did you mean ntfy_url\?\n$/);
});

test.for([{ ntfy_url: "http://127.0.0.1:1/topic" }, undefined])(
  "settings behind a link to %j stay there",
  async (old) => {
    const { box, run } = project();
    if (old) box.write({ "dotfile.json": old }, box.home);
    mkdirSync(box.fleet);
    symlinkSync("../home/dotfile.json", join(box.fleet, "watchbill.json"));
    await run("escalation-queue", ["notify", "--off"]);
    expect(lstatSync(join(box.fleet, "watchbill.json")).isSymbolicLink()).toBe(true);
    if (old) expect(box.readJson(box.home, "dotfile.json")).toEqual({});
  },
);

test("a task may be named like a branch", async () => {
  const { run } = project();
  await run("escalation-queue", ["ask", "Ship it?", "--task-id", "feature/login"]);
  expect((await run("escalation-queue", ["list", "--task-id", "feature/login", "--ids"])).lines).toEqual([
    "esc-feature-login-1",
  ]);
});

test.each([
  "escalation-queue ask Now?",
  "prepare-sitting brief",
  "watchbill wait esc-ask-1",
  "watcher-rearm --timeout 0",
])("%s in a deleted folder names the cause", async (command) => {
  const { stderr, exitCode } = await sandbox().run("sh", [
    "-c",
    `mkdir gone; cd gone; rmdir ../gone; ${command}`,
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("the current folder has been deleted")]);
});

test("a fleet root that starts with ~ is in the home folder", async () => {
  const box = sandbox();
  const env = { CLAUDE_FLEET_ROOT: "~/fleet" };
  const { json } = await box.run("escalation-queue", ["where", "--json"], { env });
  expect(json.queue_dir).toContain(`${box.home}/fleet/queues/`);
});

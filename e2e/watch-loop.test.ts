import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BIN_DIR, escalationBuilder, needs, REPOSITORY, sandbox } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";

const LOOP = join(REPOSITORY, "examples/watch-loop.sh");
const QUEUE = "data/escalations";

const escalation = escalationBuilder(() => ({
  task_id: "7",
  agent_role: "steward",
  severity: "info",
  category: "review_suggestions",
  summary: "Three suggestions to sort",
  timestamp: "2026-04-07T04:09:22.010118+00:00",
  status: "pending",
  level: 1,
}));

async function startLoop(box, { args = [], env = {} } = {}) {
  const loop = box.start(LOOP, args, { env: { WATCH_LOOP_SLICE: "1", ...env } });
  await loop.printed(/watching /);
  return loop;
}

const decisions = async (box) => (await box.run("decision-registry", ["list-decisions", "--all"])).json;

test("on an old queue it parks the one pending record, and resolving that closes the decision", async () => {
  const pending = escalation("esc-7-1", { x_site_field: { kept: [1, "é"] } });
  const box = sandbox({
    [`${QUEUE}/esc-7-1.json`]: pending,
    [`${QUEUE}/esc-7-2.json`]: escalation("esc-7-2", { status: "resolved" }),
    [`${QUEUE}/esc-7-3.json`]: "{cut",
  });
  const loop = await startLoop(box);
  await loop.printed(/parked esc-7-1\n/);
  expect(await decisions(box)).toMatchObject([{ id: "shop-esc-7-1", state: "open", text: pending.summary }]);

  await box.run("escalation-queue", ["resolve", "esc-7-1", "--resolution", "Take all three"]);
  await loop.printed(/closed shop-esc-7-1 answered\n/);
  const shown = await box.run("escalation-queue", ["show", "esc-7-1"]);
  expect(shown.json).toMatchObject({ ...pending, status: "resolved" });
  expect(loop.stdout.match(/parked/g)).toHaveLength(1);
});

test("a project with no queue is watched, by one loop, which leaves nothing running or held", async () => {
  const box = sandbox();
  // So long a slice that only a file event can explain the wake.
  const loop = await startLoop(box, { env: { WATCH_LOOP_SLICE: "3600" } });
  const second = await box.run(LOOP, [box.project], { cwd: box.home });
  expect(second).toMatchObject({
    exitCode: 75,
    stdout: "",
    stderr: expect.stringContaining("standing down"),
  });

  const filing = [
    "--task-id",
    "7",
    "--agent-role",
    "coder",
    "--category",
    "task_failure",
    "--summary",
    "Stuck",
  ];
  await box.run("escalation-queue", ["file", ...filing]);
  await loop.printed(/parked esc-7-1\n/);
  loop.kill("SIGTERM");
  expect(await loop.finished).toMatchObject({ exitCode: 143, stderr: "" });
  expect((await box.run("lease-cli", ["lease-list"])).json).toEqual([]);
  expect(readdirSync(box.project)).toEqual([]);
});

test("beside an orchestrator it takes level 2 only, and neither displaces nor silences an agent", async () => {
  const box = sandbox({
    ...ORCHESTRATED,
    [`${QUEUE}/esc-7-1.json`]: escalation("esc-7-1"),
    [`${QUEUE}/esc-7-2.json`]: escalation("esc-7-2", { level: 2 }),
  });
  await (await startLoop(box)).printed(/parked esc-7-2\n/);
  expect(await decisions(box)).toMatchObject([{ escalation_id: "esc-7-2" }]);
  const claim = await box.run("lease-cli", ["lease-claim", "--name", "watcher-shop", "--slug", "agent"]);
  expect(claim.lines[0]).toBe("decision=acquired");
  expect((await box.run("watcher-rearm", ["--level", "2", "--timeout", "0"])).json.id).toBe("esc-7-2");
});

test("projects with one folder name each get a loop and a decision", async () => {
  const box = sandbox();
  const roots = ["one/shop", "two words/shop"];
  for (const root of roots)
    box.write({ [`${QUEUE}/esc-7-1.json`]: escalation("esc-7-1", { summary: root }) }, root);
  await Promise.all(roots.map(async (root) => (await startLoop(box, { args: [root] })).printed(/parked/)));
  expect((await decisions(box)).map(({ text }) => text).sort()).toEqual(roots);
});

test("while decisions cannot be written it waits out each slice, then recovers", async () => {
  const box = sandbox({ [`${QUEUE}/esc-7-1.json`]: escalation("esc-7-1") });
  box.write({ decisions: "in the way" }, box.fleet);
  // The real watcher, reporting how each arm ends.
  const spy = `#!/bin/sh\n"${BIN_DIR}/watcher-rearm" "$@"; code=$?; echo "arm ended $code" >&2; exit $code\n`;
  box.write({ "watcher-rearm": spy }, box.home);
  await box.run("chmod", ["+x", join(box.home, "watcher-rearm")]);
  const loop = await startLoop(box, { env: { PATH: `${box.home}:${box.env.PATH}` } });

  await loop.printed(/arm ended.*arm ended/s);
  expect(loop.stderr.match(/arm ended \d+/g)?.slice(0, 2)).toEqual(["arm ended 0", "arm ended 124"]);
  expect(
    existsSync(box.path(QUEUE, ".watch-loop-exclude")) && box.read(QUEUE, ".watch-loop-exclude"),
  ).toBeFalsy();
  rmSync(join(box.fleet, "decisions"));
  await loop.printed(/parked esc-7-1\n/);
});

test("a lasting fault is said once, and keeps nothing else from being parked", async () => {
  const box = sandbox({
    [`${QUEUE}/esc-7-1.json`]: escalation("esc-7-1"),
    [`${QUEUE}/esc-7-2.json`]: "{cut",
  });
  const target = ["--id", "shop-esc-7-1", "--project", "shop", "--escalations-dir", QUEUE];
  await box.run("decision-registry", ["park", "esc-7-1"]);
  await box.run("decision-registry", ["close-decision", ...target, "--state", "dropped", "--evidence", "No"]);
  // It is said again each local day, so the loop runs in a zone where it is noon.
  const loop = await startLoop(box, { env: { TZ: `NOON${new Date().getUTCHours() - 12}` } });
  await loop.printed(/could not park esc-7-1\n/);

  const oddId = "esc-issue #12-1";
  box.write({ [`${QUEUE}/${oddId}.json`]: escalation(oddId) });
  await loop.printed(/parked esc-issue #12-1\n/);
  await box.run("decision-registry", ["reopen-decision", ...target]);
  await loop.printed(/parked esc-7-1\n/);
  loop.kill();
  const { lines, stderr } = await loop.finished;
  expect(lines).toHaveLength(4);
  expect(stderr.match(/is dropped/g)).toHaveLength(1);
  expect(stderr.match(/skipped a record.*esc-7-2/g)).toHaveLength(1);
});

test("while the watcher cannot run it backs off, then recovers", async () => {
  const box = sandbox();
  mkdirSync(box.path(QUEUE), { recursive: true });
  const loop = await startLoop(box);
  // A watcher that is just starting would fill a folder while it is deleted, or make it anew.
  renameSync(box.path("data"), box.path("gone"));
  box.write({ data: "in the way" });
  await loop.printed(/resting 1s.*resting 2s/s);
  rmSync(box.path("data"));
  box.write({ [`${QUEUE}/esc-7-1.json`]: escalation("esc-7-1") });
  await loop.printed(/parked esc-7-1\n/);
});

test("a mistyped project or slice is a usage error", async () => {
  const box = sandbox();
  expect((await box.run(LOOP, ["typo"])).exitCode).toBe(2);
  expect((await box.run(LOOP, [], { env: { WATCH_LOOP_SLICE: "0" } })).exitCode).toBe(2);
  expect(existsSync(box.fleet)).toBe(false);
});

needs("shellcheck", "the shell scripts", () => {
  test("are portable sh", async () => {
    const scripts = ["examples/watch-loop.sh", "examples/tour.sh", "scripts/start.sh"];
    expect(await sandbox().run("shellcheck", scripts, { cwd: REPOSITORY })).toMatchObject({
      exitCode: 0,
      stdout: "",
    });
  });
});

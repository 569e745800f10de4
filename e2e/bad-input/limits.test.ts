// Files past the limits, and things that are not files, where a store expects one of its own.
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { needs, sandbox } from "@watchbill/testkit";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { capped, escalation, onTerminal, populate, QUEUE } from "./fleet.ts";

const MIB = 2 ** 20;
const nested = (levels) => `${"[".repeat(levels)}${"]".repeat(levels)}`;

const OBSTACLES = {
  fifo: (path) => execaSync("mkfifo", [path]),
  folder: (path) => mkdirSync(path),
  endless: (path) => symlinkSync("/dev/zero", path),
  loop: (path) => symlinkSync(path, path),
  deep: (path) => writeFileSync(path, nested(100_000)),
  // Sparse, and larger than the cap on memory.
  huge: (path) => {
    writeFileSync(path, "");
    truncateSync(path, 1500 * MIB);
  },
};

function plant(box, kind, file) {
  const path = box.path(file);
  rmSync(path, { recursive: true, force: true });
  mkdirSync(dirname(path), { recursive: true });
  OBSTACLES[kind](path);
}

test.each([
  ["escalation-queue list", `${QUEUE}/esc-0-%.json`, "esc-1-5"],
  ["escalation-queue list --status all", `${QUEUE}/archive/2026-03-01/esc-0-%.json`, "esc-1-4"],
  [
    "escalation-queue promote --task-id 1 --agent-role a --member-ids esc-1-1 --root-cause new --summary s --severity blocking",
    `${QUEUE}/esc-0-%.json`,
    "created",
  ],
  ["escalation-queue resolve esc-1-1 --resolution yes", `${QUEUE}/esc-0-%.json`, "resolved"],
  ["watcher-rearm --level 2", `${QUEUE}/esc-0-%.json`, "esc-1-1"],
  ["queue-audit forgotten", `${QUEUE}/esc-0-%.json`, "esc-1-5"],
  ["queue-audit member-chain", `${QUEUE}/esc-0-%.json`, "esc-1-3"],
  ["queue-audit orphans", "data/reconciliation/escalations/esc-0-%.json", '"scanned":1'],
  ["prepare-sitting brief", `${QUEUE}/esc-0-%.json`, "esc-1-5"],
  ["prepare-sitting brief", "../fleet/decisions/%.json", "shop-alone"],
  ["prepare-sitting brief", "../fleet/known-queues/%.json", "esc-1-5"],
  ["decision-registry list-decisions", "../fleet/decisions/%.json", "shop-alone"],
  [
    `decision-registry reap-decisions --project shop --escalations-dir ${QUEUE}`,
    "../fleet/decisions/%.json",
    "shop-late",
  ],
  ["lease-cli lease-list", "../fleet/leases/%.lease", "watcher"],
])("%s names each bad %s and goes on", async (command, pattern, expected) => {
  const box = populate(sandbox(), "text");
  for (const kind in OBSTACLES) plant(box, kind, pattern.replace("%", kind));
  const { stdout, stderr } = await capped(box, command);
  expect(stdout).toContain(expected);
  for (const kind in OBSTACLES) expect(stdout + stderr).toContain(basename(pattern).replace(/%.*/, kind));
});

test.each([
  ["escalation-queue show esc-1-1", `${QUEUE}/esc-1-1.json`],
  ["escalation-queue wait esc-1-1", `${QUEUE}/esc-1-1.json`],
  ["escalation-queue list", "dark-factory-orchestrator.yaml"],
  ["decision-registry park esc-1-1", `${QUEUE}/.watcher-rearm-exclude`],
  ["decision-registry list-decisions", "../fleet/priorities.yaml"],
  ["watcher-rearm --level 2", `${QUEUE}/.watcher-rearm-exclude-l2`],
  ["prepare-sitting brief", "../fleet/sitting/ledger.json"],
  ["prepare-sitting handover --reconcile", `${QUEUE}/l2-handover.md`],
  ["b3-gate charge --project-root . --task-id 1", `${QUEUE}/b3-state.json`],
  ["queue-audit tasks-db", ".taskmaster/tasks/tasks.db"],
  ["rate-guard record-stop", "../home/.claude/rate-limit-guard/stop-events.jsonl"],
])("%s ends, and says what is wrong with %s", async (command, file) => {
  const box = populate(sandbox(), "text");
  for (const kind of ["fifo", "folder", "huge"]) {
    plant(box, kind, file);
    const { exitCode, stdout, stderr } = await capped(box, command, "{}");
    expect(exitCode, kind).toBeLessThan(3);
    expect(stdout + stderr, kind).toContain(basename(file));
  }
});

test("a record may reach each limit, and one step past it is refused by name", async () => {
  const box = sandbox();
  const record = (id, extra) => JSON.stringify(escalation(id, "text")).replace("{", `{"extra":${extra},`);
  box.write({
    [`${QUEUE}/esc-size-0.json`]: record("esc-size-0", "0").padEnd(8 * MIB),
    [`${QUEUE}/esc-size-1.json`]: record("esc-size-1", "0").padEnd(8 * MIB + 1),
    [`${QUEUE}/esc-depth-0.json`]: record("esc-depth-0", nested(99)),
    [`${QUEUE}/esc-depth-1.json`]: record("esc-depth-1", nested(100)),
  });
  const { lines, stderr } = await capped(box, "escalation-queue list --ids");
  expect(lines).toEqual(["esc-depth-0", "esc-size-0"]);
  expect(stderr).toMatch(/esc-depth-1.* 100 levels\n.*esc-size-1.* 8 MiB/);

  for (const [command, room] of [
    ["escalation-queue ask why --task-id", 200 - "esc--1".length],
    ["lease-cli lease-claim --slug me --pid 1 --name", 200],
    [
      `decision-registry write-decision --project shop --text why --escalations-dir ${QUEUE} --id`,
      200 - "shop-".length,
    ],
  ]) {
    expect((await capped(box, `${command} ${"x".repeat(room)}`)).stderr).not.toMatch(/error|cannot|limit/);
    expect((await capped(box, `${command} ${"x".repeat(room + 1)}`)).stderr).toContain("200 bytes");
  }
});

test.each([
  "escalation-queue ask why --detail -",
  "prepare-sitting record --from -",
  "b3-gate record-launch --project-root . --task-id 1 --proposal -",
])("%s stops reading an endless input", async (command) => {
  const { stdout, stderr } = await capped(sandbox(), `${command} < /dev/zero`);
  expect(stdout + stderr).toContain("8 MiB");
});

needs("script", "a record of nearly 8 MiB", () => {
  test("hides no other from a terminal, and can be answered", async () => {
    const box = populate(sandbox(), "text");
    const long = "a ".repeat(MIB);
    const changes = {
      summary: long,
      severity: long,
      options: [long, "No"],
      timestamp: "2020-01-01T00:00:00Z",
    };
    box.write({ [`${QUEUE}/esc-1-1.json`]: escalation("esc-1-1", "text", changes) });
    for (const command of ["escalation-queue list", "queue-audit forgotten", "prepare-sitting brief"]) {
      const { exitCode, stdout } = await onTerminal(box, command);
      expect([exitCode, stdout.includes("esc-1-5"), stdout.length < MIB], command).toEqual([0, true, true]);
    }
    const { live } = (await capped(box, "prepare-sitting brief --json")).json;
    const { number } = live.find((item) => item.escalation_id === "esc-1-1");
    expect((await capped(box, `prepare-sitting answer ${number}=B`)).json.results).toMatchObject([
      { status: "applied" },
    ]);
  });
});

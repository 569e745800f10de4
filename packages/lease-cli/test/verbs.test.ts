import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { FileLeases } from "@watchbill/storage/files/leases";
import { expect, test } from "vitest";
import { callerLeases } from "../src/index.ts";
import { DEAD, LIVE, leases, makeFifo, PAST_TTL } from "./helpers.ts";

test("the owner renews even a stale lease, and releases it", async () => {
  const { file, plant, ageOf, verb } = leases();
  for (const age of [500, PAST_TTL]) {
    plant({ session_slug: `w-${LIVE}` }, age);
    expect((await verb("heartbeat")).lines).toEqual(["result=applied"]);
    expect(ageOf()).toBeLessThan(400);
  }
  expect((await verb("release")).lines).toEqual(["result=applied"]);
  expect(readdirSync(dirname(file()))).toEqual([]);
});

test("a missing lease is absent, even by force, and no folder is made", async () => {
  const { box, verb } = leases();
  expect((await verb("heartbeat", ["--force"])).lines).toEqual(["result=absent"]);
  expect((await verb("release", ["--force"])).lines).toEqual(["result=absent"]);
  expect((await verb("show")).lines).toEqual(["name=w", "state=absent"]);
  expect(existsSync(box.fleet)).toBe(false);
});

test.for(["heartbeat", "release"])("a stranger's %s is refused unless it is forced", async (name) => {
  const { file, plant, ageOf, verb } = leases();
  const masked = async (...args: string[]) =>
    (await verb(name, ["--slug", "me", ...args])).lines.map((line) => line.replace(/5\d\ds/, "Ns"));
  plant({}, 500);
  expect(await masked()).toEqual([
    "result=refused",
    `lease-${name} w refused: held by old (pid ${DEAD} not running, heartbeat Ns ago), not by me — inspect with \`lease-show --name w\``,
  ]);
  expect(ageOf()).toBeGreaterThan(499);
  plant("{", 500);
  expect(await masked("--force")).toEqual([
    "result=forced",
    `lease-${name} w FORCED by me over holder <unreadable lease body> (pid -1 not running, heartbeat Ns ago)`,
  ]);
  expect(name === "release" ? !existsSync(file()) : ageOf() < 400).toBe(true);
});

test("show prints its keys in order, and a stored slug cannot add one", async () => {
  const { plant, verb } = leases();
  plant({ session_slug: "a\nstate=absent", record_slug: "s-1" }, PAST_TTL);
  expect((await verb("show")).lines).toEqual([
    "name=w",
    "state=held",
    "holder_slug=a state=absent",
    `holder_pid=${DEAD}`,
    "holder_pid_alive=false",
    expect.stringMatching(/^heartbeat_ts=[\d-]+T[\d:.]+\+00:00$/),
    expect.stringMatching(/^heartbeat_age_secs=73\d\d$/),
    "reclaimable=true",
    "holder_record=absent",
    "holder_record_slug=s-1",
  ]);
});

test("list shows every lease, and reap deletes the stale ones in silence", async () => {
  const { box, file, plant } = leases();
  plant({ pid: LIVE }, PAST_TTL, "alive");
  plant("", PAST_TTL, "corrupt");
  plant({}, PAST_TTL, "dead");
  plant({}, 10, "orphan");
  plant({ pid: LIVE, host: "elsewhere", boot_id: "b" }, PAST_TTL, "remote");
  mkdirSync(file("a-folder"));
  makeFifo(file("a-pipe"));
  expect((await box.run("lease-cli", ["lease-list"])).json).toMatchObject([
    { name: "alive", holder_pid_alive: true, reclaimable: false },
    { name: "corrupt", state: "unreadable", holder_pid_alive: false, holder_record: "unlinked" },
    { name: "dead", state: "held", reclaimable: true },
    { name: "orphan", holder_pid_alive: false, reclaimable: false },
    { name: "remote", reclaimable: true },
    { name: "a-folder", state: "unreadable" },
    { name: "a-pipe", state: "unreadable" },
  ]);
  expect(await box.run("lease-cli", ["lease-reap"])).toMatchObject({ exitCode: 0, stdout: "" });
  expect(readdirSync(dirname(file()))).toEqual(
    ["a-folder", "a-pipe", "alive", "orphan"].map((name) => `${name}.lease`),
  );
});

test("a session's leases are found by slug or by pid, under their safe names", async () => {
  const { box, plant, verb } = leases();
  await verb("claim", ["--name", "../caf\u00e9\u{1f980}", "--pid", "0"]);
  plant({ pid: LIVE }, 0, "chosen");
  plant({}, 0, "theirs");
  const held = async (env: NodeJS.ProcessEnv) =>
    (await callerLeases(new FileLeases(box.fleet), env)).map(({ name }) => name);
  expect(await held({ CLAUDE_PID: `${LIVE}` })).toEqual(["..-caf--", "chosen"]);
  expect(await held({})).toEqual([]);
});

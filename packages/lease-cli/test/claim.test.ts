import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { FileLeases } from "@watchbill/storage/files/leases";
import { holdLock, needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { claimLease } from "../src/claiming.ts";
import { DEAD, LIVE, leases, PAST_TTL, sharedHost } from "./helpers.ts";

test("a free lease is acquired, stored in the shared format and linked to its session", async () => {
  const { box, file, verb } = leases();
  const record = { session_slug: "s", status: "idle", claude_owner_pid: LIVE };
  box.write({ [`sessions-by-pid/${LIVE}`]: "s-1\n", "sessions/s-1/record.json": record }, box.fleet);
  expect((await verb("claim", [], { CLAUDE_PID: ` 00${LIVE} ` })).lines).toEqual([
    "decision=acquired",
    `lease w acquired by w-${LIVE}`,
    "holder_liveness=none",
    `slug=w-${LIVE}`,
    "holder_record=active",
  ]);
  expect(box.read(file())).toMatch(
    /^\{"session_slug": "w-\d+", "pid": \d+, "start_ts": "[\d-]+T[\d:.]+\+00:00", "record_slug": "s-1", .*\}$/,
  );
  expect(readdirSync(dirname(file()))).toEqual(["w.lease"]);
});

test.for([
  ["live", { pid: LIVE }, PAST_TTL, "held", /^lease held by old \(pid \d+ alive, heartbeat 73\d\ds ago\)/],
  ["dead", {}, 10, "orphaned", /not running, but its heartbeat is FRESH — \d+s ago; .* another 71\d\ds\)/],
  ["corrupt", "", 10, "held", /^lease held by <unknown> \(lease body unreadable, heartbeat \d+s ago\)/],
  ["remote", { host: "elsewhere", boot_id: "b" }, 10, "held", /on another host or namespace/],
] as const)("a %s holder keeps a rival out", async ([, body, age, liveness, message]) => {
  const { box, file, plant, verb } = leases();
  plant(body, age);
  const before = box.read(file());
  const { lines, exitCode } = await verb("claim");
  expect([exitCode, lines[0], lines[2]]).toEqual([0, "decision=stand-down", `holder_liveness=${liveness}`]);
  expect(lines[1]).toMatch(message);
  expect(lines[1]).toMatch(/ — standing down$/);
  expect(box.read(file())).toBe(before);
});

test("warn-and-proceed goes on, and a holder's broken record changes no decision", async () => {
  const { box, plant, verb } = leases();
  plant({ pid: LIVE, record_slug: "s-1" });
  box.write({ "sessions/s-1/record.json": "[]" }, box.fleet);
  expect((await verb("claim", ["--policy=warn-and-proceed", "--json"])).json).toMatchObject({
    decision: "proceed",
    message: expect.stringMatching(/proceeding anyway$/),
    holder_liveness: "held",
    holder_record: "unreadable",
  });
});

test.for(["free", "stale"])("of 24 claimants racing on a %s lease, exactly one wins", async (state) => {
  const { box, file, plant, verb } = leases();
  if (state === "stale") plant({}, PAST_TTL);
  const patient = { WATCHBILL_LOCK_TIMEOUT: "100" };
  const claims = await Promise.all(
    Array.from({ length: 24 }, (_, index) => verb("claim", ["--slug", `racer-${index}`, "--json"], patient)),
  );
  const winners = claims.filter(({ json }) => json.decision !== "stand-down");
  expect(winners.map(({ json }) => [json.decision, json.slug])).toEqual([
    ["acquired", box.readJson(file()).session_slug],
  ]);
  // Whoever deletes the stale lease says so, and a rival may then be first to create the next.
  const reporters = claims.filter(({ stderr }) => stderr.includes(`from old (pid ${DEAD} not running`));
  expect(reporters).toHaveLength(state === "stale" ? 1 : 0);
  for (const one of reporters) expect(one.stderr).toMatch(one === winners[0] ? "took over" : "cleared");
});

test("a claim that deletes a stale lease and then loses still names the old holder", async () => {
  const { box, file, plant } = leases();
  plant({}, PAST_TTL);
  class Overtaken extends FileLeases {
    async take(name, body, replacing) {
      const removed = await this.remove(replacing);
      plant({ session_slug: "rival", pid: LIVE });
      return { ...(await super.take(name, body)), removed };
    }
  }
  const claimant = { name: basename(file(), ".lease"), slug: "slow", pid: 0 };
  expect(await claimLease(new Overtaken(box.fleet), claimant)).toMatchObject({
    acquired: false,
    holder: { body: { session_slug: "rival" } },
    displaced: { body: { session_slug: "old" } },
  });
});

test("the holder's second claim renews the lease and keeps its body", async () => {
  const { box, file, age, ageOf, verb } = leases();
  await verb("claim");
  const body = box.read(file());
  age(500);
  expect((await verb("claim")).lines[0]).toBe("decision=acquired");
  expect(box.read(file())).toBe(body);
  expect(ageOf()).toBeLessThan(400);
});

test("a chosen slug without a pid proves nothing the second time", async () => {
  const { verb } = leases();
  const claim = () => verb("claim", ["--slug", "me"], { CLAUDE_PID: undefined });
  expect((await claim()).stderr).toContain("DEGRADED");
  expect((await claim()).lines[0]).toBe("decision=stand-down");
});

test.for([
  [[], { CLAUDE_PID: undefined }, /CLAUDE_PID.*--slug.*--pid/s],
  [["--slug", ""], {}, /--slug is empty/],
  [["--slug", "a\ndecision=acquired"], {}, /newline/],
  [["--name", "a\nb"], {}, /newline/],
] as const)("claim %j is a usage error", async ([args, env, message]) => {
  const { box, verb } = leases();
  const result = await verb("claim", [...args], env);
  expect(result).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(existsSync(box.fleet)).toBe(false);
});

test("a lease that cannot be read is a loud fault, never a free one", async () => {
  const { file, plant, verb } = leases();
  plant({}, 0, "other");
  symlinkSync(file(), file());
  expect(await verb("claim")).toMatchObject({
    exitCode: 0,
    lines: ["decision=proceed", "lease-claim w faulted; proceeding (fail-open)", `slug=w-${LIVE}`],
    stderr: expect.stringContaining("ELOOP"),
  });
  expect(await verb("heartbeat")).toMatchObject({ exitCode: 0, lines: ["result=faulted"] });
});

needs("flock", "with /proc and flock(1)", () => {
  test("a timeout on the lock is contention, and nothing is deleted without the lock", async () => {
    const { box, file, plant, verb } = leases();
    plant({}, PAST_TTL);
    await holdLock(box, `${file()}.lock`);
    const env = { WATCHBILL_LOCK_TIMEOUT: "0.05" };
    const { lines } = await verb("claim", [], env);
    expect(lines[0]).toBe("decision=stand-down");
    expect(lines[1]).toMatch(
      /STALE — \d+s ago, past the 7200s TTL; .* won the reclaim race\) — standing down/,
    );
    await box.run("lease-cli", ["lease-reap"], { env });
    expect((await verb("release", ["--slug", "old"], env)).lines).toEqual(["result=faulted"]);
    expect((await verb("heartbeat", ["--slug", "old"], env)).lines).toEqual(["result=faulted"]);
    expect(box.readJson(file()).session_slug).toBe("old");
  });

  test.for([{ pid_start: 1 }, { boot_id: "an-earlier-boot" }])("a reused pid is dead: %j", async (change) => {
    const { box, file, plant, verb } = leases();
    await verb("claim");
    plant({ ...box.readJson(file()), ...change }, 10);
    expect((await verb("claim", ["--slug", "rival"])).lines[2]).toBe("holder_liveness=orphaned");
    // The pid's new user has the same slug, and must not be left with a lease that looks dead.
    expect((await verb("claim")).lines[0]).toBe("decision=acquired");
    expect(box.readJson(file())).not.toMatchObject(change);
  });

  test("sessions under one shared host are told apart by their ids", async () => {
    const { box, file, plant, verb } = leases();
    const host = await sharedHost(box);
    const session = (id?: string) => ({ CLAUDE_PID: `${host}`, CLAUDE_CODE_SESSION_ID: id });
    expect((await verb("claim", [], session("not valid"))).exitCode).toBe(2);
    plant({ pid: host }, PAST_TTL);
    expect((await verb("claim", [], session("a"))).stderr).toContain("DEGRADED");
    expect(box.readJson(file())).toMatchObject({ session_slug: `w-${host}-a`, pid: 0 });
    expect((await verb("claim", [], session("a"))).lines[0]).toBe("decision=acquired");
    expect((await verb("claim", [], session("b"))).lines[0]).toBe("decision=stand-down");
  });
});

test("each new holder gets a higher token, even after the clock has stepped back", async () => {
  const { box, file, plant, verb } = leases();
  const claim = async () => (await verb("claim", ["--json"])).json.token;
  const first = await claim();
  expect(await claim()).toBe(first);
  expect((await verb("claim", ["--json", "--slug", "rival"])).json).not.toHaveProperty("token");
  plant({ ...box.readJson(file()), token: 2 * first });
  await verb("release");
  expect(await claim()).toBe(2 * first + 1);
});

test("a session with the same pid on another host is not the owner", async () => {
  const { plant, verb } = leases();
  plant({ session_slug: `w-${LIVE}`, pid: LIVE, host: "elsewhere", boot_id: "b" });
  expect((await verb("claim")).lines[0]).toBe("decision=stand-down");
  expect((await verb("heartbeat")).lines[0]).toBe("result=refused");
});

needs("ps", "without /proc", () => {
  test.for(["works", "fails"])("one of two sessions under a shared host wins if ps %s", async (ps) => {
    const { box, verb } = leases();
    box.write({
      "broken/ps": "#!/bin/sh\nexit 1\n",
      "no-proc.cjs": `
        const fs = require("node:fs"), { readFileSync } = fs;
        fs.readFileSync = (path, ...rest) => readFileSync(/^\\/proc\\//.test(path) ? "/missing" : path, ...rest);`,
    });
    if (ps === "fails") chmodSync(box.path("broken/ps"), 0o755);
    const env = { NODE_OPTIONS: "--require ./no-proc.cjs", PATH: `${box.path("broken")}:${box.env.PATH}` };
    const CLAUDE_PID = `${await sharedHost(box)}`;
    const claim = async (id) =>
      (await verb("claim", [], { ...env, CLAUDE_PID, CLAUDE_CODE_SESSION_ID: id })).lines[0];
    expect([await claim("a"), await claim("b")]).toEqual(["decision=acquired", "decision=stand-down"]);
  });
});

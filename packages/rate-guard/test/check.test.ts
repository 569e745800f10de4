import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { inSeconds, iso, limits, machine, ONE, TWO } from "./helpers.ts";

test("a new machine is unknown, and check writes nothing", async () => {
  const { box, guard } = machine();
  const { exitCode, json } = await guard(["check"]);
  expect([exitCode, json]).toMatchObject([0, { decision: "unknown", reactive_only: true, until: null }]);
  expect([readdirSync(box.root).sort(), readdirSync(box.home)]).toEqual([["home", "shop"], []]);
});

test("a pause outlasts its snapshot, whatever other callers decide, and no address leaks", async () => {
  const { box, guard, logIn, report, snapshotFile } = machine();
  const reset = inSeconds(3600);
  logIn(ONE);
  logIn(TWO, box.project);
  report(limits(91.5, reset), ONE);
  const results = [
    await guard(["check"]),
    await guard(["check", "--threshold", "95"]),
    await guard(["check"], "", { CLAUDE_CONFIG_DIR: box.project }),
  ];
  box.write({ [snapshotFile]: `${ONE} broken`, [join(box.home, ".claude.json")]: `${TWO} broken` });
  results.push(await guard(["check"]));
  expect(results.map(({ exitCode, json }) => [exitCode, json.reason, json.until])).toEqual([
    [75, "threshold", iso(reset)],
    [0, "under_threshold", null],
    [0, "other_account", null],
    [75, "latched", iso(reset)],
  ]);
  const stored = readdirSync(join(box.fleet, "rate-guard")).map((name) =>
    box.read(box.fleet, "rate-guard", name),
  );
  expect(JSON.stringify([results, stored])).not.toContain("@");
});

test("a latch that cannot be stored still pauses, and a resume that cannot be stored fails", async () => {
  const { box, guard, report } = machine();
  box.write({ [box.fleet]: "a file" });
  report(limits(95));
  expect(await guard(["check"])).toMatchObject({
    exitCode: 75,
    stderr: expect.stringContaining("later checks"),
  });
  expect((await guard(["resume"])).exitCode).toBe(1);
});

test("a threshold out of range is a usage error", async () => {
  expect(await machine().guard(["check", "--threshold", "900"])).toMatchObject({ exitCode: 2, stdout: "" });
});

test.for([
  ["the login changes", "account_switched", ({ logIn }) => logIn(TWO)],
  ["the window rolls over", "under_threshold", ({ report }) => report(limits(5, inSeconds(18_000)), ONE)],
  ["the operator resumes", "resumed", ({ guard }) => guard(["resume"])],
] as const)("wait wakes when %s", async ([, reason, change]) => {
  const host = machine();
  host.logIn(ONE);
  host.report(limits(95), ONE);
  const waiting = host.box.start("rate-guard", ["wait"]);
  await waiting.printed(/pause until/);
  await change(host);
  const { exitCode, json } = await waiting.finished;
  expect([exitCode, json.reason]).toEqual([0, reason]);
});

test("wait exits 124 at its timeout", async () => {
  const { guard, report } = machine();
  report(limits(95));
  expect(await guard(["wait", "--timeout", "0.1"])).toMatchObject({
    exitCode: 124,
    json: { decision: "pause" },
  });
});

test("wait ends at the reset", async () => {
  // A start so slow that it misses the pause proves nothing, so it is given longer.
  for (let lead = 2; ; lead *= 2) {
    const { guard, report } = machine();
    const reset = inSeconds(lead);
    report(limits(95, reset));
    const { exitCode, stderr } = await guard(["wait"]);
    expect(exitCode).toBe(0);
    expect(inSeconds(0)).toBeGreaterThanOrEqual(reset);
    if (stderr.includes(`pause until ${iso(reset)}`)) return;
  }
});

test("resume says whether it ended a pause", async () => {
  const { guard, report } = machine();
  const reset = inSeconds(3600);
  report(limits(95, reset));
  expect((await guard(["resume"])).json).toMatchObject({ resumed: true, was_until: iso(reset) });
  expect(await guard(["resume"])).toMatchObject({ exitCode: 0, json: { resumed: false } });
});

test("a recorded stop pauses work that began before it", async () => {
  const { box, folder, guard, stopsFile } = machine();
  await guard(["record-stop"], { session_id: "s-1", transcript_path: "/private" });
  expect(box.readJson(stopsFile)).toEqual({
    detected_at: expect.stringMatching(/^[\d-]+T[\d:]+Z$/),
    hook_event_name: "StopFailure",
    matcher: "rate_limit",
    session_id: "s-1",
  });
  expect([statSync(folder).mode & 0o777, statSync(stopsFile).mode & 0o777]).toEqual([0o700, 0o600]);
  expect((await guard(["check"])).exitCode).toBe(75);
  expect((await guard(["check", "--since", new Date().toISOString()])).exitCode).toBe(0);
});

test("a stop is recorded after a torn line and without usable input", async () => {
  const { box, guard, stopsFile } = machine();
  box.write({ [stopsFile]: Buffer.from('{"detected_at":""}\r\n{"session_id":"\xc3', "latin1") });
  await guard(["record-stop"], "not JSON");
  expect((await guard(["check"])).json.reason).toBe("stop_event");
});

test("stops that arrive together all survive the cut to 100 lines", async () => {
  const { box, guard, stopsFile } = machine();
  box.write({ [stopsFile]: "{}\n".repeat(198) });
  await Promise.all([1, 2, 3, 4, 5].map((id) => guard(["record-stop"], { session_id: `s-${id}` })));
  const lines = box.read(stopsFile).trimEnd().split("\n");
  expect([lines.length, lines.filter((line) => line.includes("s-")).length]).toEqual([102, 5]);
});

needs("flock", "beside the rate-limit-guard plugin", () => {
  test("a stop is not written while the plugin holds the log's lock", async () => {
    const { box, stopsFile } = machine();
    box.write({ [stopsFile]: "" });
    const options = { input: "", env: { WATCHBILL_LOCK_TIMEOUT: "0.2" } };
    const { stderr } = await box.run("flock", [`${stopsFile}.lock`, "rate-guard", "record-stop"], options);
    expect([stderr, box.read(stopsFile)]).toEqual([expect.stringContaining("stop-events.jsonl.lock"), ""]);
  });
});

import { existsSync, mkdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { capture, isWorthWriting } from "../src/capture.ts";
import { inSeconds, limits, machine, ONE, TWO } from "./helpers.ts";

test("alone, tee prints the usage and saves a snapshot that check acts on", async () => {
  const { box, guard, logIn, snapshotFile } = machine();
  logIn(ONE);
  const rate_limits = limits(91.5);
  const result = await guard(["tee"], { session_id: "s-1", cwd: "/private", rate_limits });
  expect(result).toMatchObject({ exitCode: 0, stdout: "5h 91%\n", stderr: "" });
  expect(box.readJson(snapshotFile)).toEqual({
    captured_at: expect.stringMatching(/^[\d-]+T[\d:]+Z$/),
    session_id: "s-1",
    account: { email: ONE },
    rate_limits,
  });
  expect((await guard(["check"])).exitCode).toBe(75);
});

test("the input's own account wins, and a login newer than the input is not used", async () => {
  const { box, guard, logIn, snapshotFile } = machine();
  logIn(ONE);
  await guard(["tee"], { account: { email: TWO }, rate_limits: limits(1) });
  expect(box.readJson(snapshotFile).account).toEqual({ email: TWO });
  utimesSync(join(box.home, ".claude.json"), inSeconds(600), inSeconds(600));
  await guard(["tee"], { rate_limits: limits(2) });
  expect(box.readJson(snapshotFile)).not.toHaveProperty("account");
});

test("the command gets any input byte for byte, and its output and exit code pass through", async () => {
  const { box, snapshotFile } = machine();
  const input = Buffer.alloc(9 * 2 ** 20, Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0, 10]));
  const command = ["sh", "-c", "cat >seen; printf '\\033[1mhi'; exit 3"];
  const result = await box.run("rate-guard", ["tee", "--", ...command], { input });
  expect(result).toMatchObject({ exitCode: 3, stdout: "\x1b[1mhi", stderr: "" });
  expect(readFileSync(box.path("seen")).equals(input)).toBe(true);
  expect(existsSync(snapshotFile)).toBe(false);
});

test.for([
  ["true", 0],
  ["./missing", 127],
] as const)("the snapshot is saved though %s reads nothing", async ([program, exitCode]) => {
  const { guard, snapshotFile } = machine();
  const input = { padding: "x".repeat(2 ** 20), rate_limits: limits(5) };
  expect((await guard(["tee", "--", program], input)).exitCode).toBe(exitCode);
  expect(existsSync(snapshotFile)).toBe(true);
});

test("a snapshot that cannot be saved does not break the status line", async () => {
  const { box, folder, guard } = machine();
  box.write({ [folder]: "a file" });
  const input = JSON.stringify({ rate_limits: limits(5) });
  expect(await guard(["tee", "cat"], input)).toMatchObject({ exitCode: 0, stdout: input });
});

test("another writer's lock is respected for a minute", async () => {
  const { folder, guard, snapshotFile } = machine();
  const lock = join(folder, ".rate-limits.json.lock");
  mkdirSync(lock, { recursive: true });
  await guard(["tee"], { rate_limits: limits(5) });
  expect(existsSync(snapshotFile)).toBe(false);
  utimesSync(lock, inSeconds(-61), inSeconds(-61));
  await guard(["tee"], { rate_limits: limits(5) });
  expect([existsSync(snapshotFile), existsSync(lock)]).toEqual([true, false]);
});

needs("strace", "a run that is killed in the lock", () => {
  test("does not hold up the next", async () => {
    const { box, guard, snapshotFile } = machine();
    const input = JSON.stringify({ rate_limits: limits(5) });
    const killed = await box.run("strace", ["--inject=/^rename:signal=KILL", "rate-guard", "tee"], { input });
    expect([killed.signal, existsSync(snapshotFile)]).toEqual(["SIGKILL", false]);
    await guard(["tee"], input);
    expect(existsSync(snapshotFile)).toBe(true);
  });
});

test.for([
  [89.2, 299, false],
  [89.2, 300, true],
  [89.7, 29, false],
  [89.7, 30, true],
  [90, 0, true],
  [undefined, 9999, false],
] as const)("after 89.2, a reading of %s that is %i s later is written: %s", ([used, seconds, expected]) => {
  const [then, reset] = [inSeconds(0) * 1000, inSeconds(3600)];
  const now = then + seconds * 1000;
  const stored = capture({ session_id: "a", rate_limits: limits(89.2, reset) }, then);
  const next = capture({ session_id: "b", rate_limits: used && limits(used, reset) }, now);
  expect(isWorthWriting(next, stored, now)).toBe(expected);
});

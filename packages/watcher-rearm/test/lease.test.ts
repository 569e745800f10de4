import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { lastLine, project } from "./support.ts";

const LEASE = ["--lease", "watcher-shop"];
const session = { env: { CLAUDE_PID: `${process.pid}` } };
const leaseVerb = (box, verb, ...args) =>
  box.run("lease-cli", [verb, "--name", "watcher-shop", ...args], session);

test("the lease is renewed at the start, and again when its heartbeat is old", async () => {
  const box = project();
  const path = join(box.fleet, "leases/watcher-shop.lease");
  const age = () => utimesSync(path, new Date(), new Date(Date.now() - 3_600_000));
  const isFresh = () => Date.now() - statSync(path).mtimeMs < 600_000;
  await leaseVerb(box, "lease-claim");
  age();
  const watcher = await box.arm(LEASE, session);
  expect(isFresh()).toBe(true);
  age();
  await until(isFresh);
  box.file("esc-7-1");
  expect((await watcher.finished).json.id).toBe("esc-7-1");
});

test("losing the lease ends the wait", async () => {
  const box = project();
  await leaseVerb(box, "lease-claim");
  const watcher = await box.arm(LEASE, session);
  await leaseVerb(box, "lease-release", "--slug", "operator", "--force");
  const ended = await watcher.finished;
  expect(ended).toMatchObject({ exitCode: 75, stdout: "" });
  expect(lastLine(ended)).toBe("WATCHER_REARM_OUTCOME: ERROR exit=75");
});

test("under someone else's lease it does not even fire", async () => {
  const box = project();
  box.file("esc-7-1");
  await leaseVerb(box, "lease-claim", "--slug", "rival");
  const ended = await box.scan(LEASE, session);
  expect(ended).toMatchObject({ exitCode: 75, stdout: "", stderr: expect.stringContaining("held by rival") });
});

test("under lease-run it acts as the holder", async () => {
  const box = project();
  box.file("esc-7-1");
  const fired = await box.run("lease-cli", [
    "lease-run",
    "--name",
    LEASE[1],
    "--",
    "watcher-rearm",
    ...LEASE,
  ]);
  expect(fired.json.id).toBe("esc-7-1");
});

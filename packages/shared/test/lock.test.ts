import { chmodSync, closeSync, existsSync, openSync, unlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { holdLock, needs, REPOSITORY, sandbox } from "@watchbill/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ADDON_FILE, loadAddon } from "../src/lock/addon.ts";
import { acquireWithFlock } from "../src/lock/flock.ts";
import { withLock } from "../src/lock/index.ts";
import { acquirePortably } from "../src/lock/portable.ts";

const tsx = join(REPOSITORY, "node_modules/.bin/tsx");
const increment = join(import.meta.dirname, "fixtures/increment.ts");

function excludesOthers(kind, acquire) {
  test("four processes lose no update", async () => {
    const box = sandbox({ counter: "0" });
    const runs = await Promise.all([1, 2, 3, 4].map(() => box.run(tsx, [increment, kind, "counter", "10"])));
    expect(runs.map((run) => run.stderr)).toEqual(["", "", "", ""]);
    expect(box.read("counter")).toBe("40");
  });

  test("a wait is bounded, names the file and gives back what it had taken", async () => {
    const box = sandbox();
    const release = await acquire([box.path("b.lock")], 1000);
    await expect(acquire([box.path("a.lock"), box.path("b.lock")], 50)).rejects.toMatchObject({
      code: "lock_timeout",
      message: expect.stringContaining(box.path("b.lock")),
    });
    await release();
    await (await acquire([box.path("a.lock"), box.path("b.lock")], 0))();
  });
}

describe("the portable lock", () => excludesOthers("portable", acquirePortably));

needs("flock", "the kernel lock", () => {
  excludesOthers("flock", acquireWithFlock);

  const isFree = async (box, path) => (await box.run("flock", ["-n", path, "true"])).exitCode === 0;

  test("excludes flock(1), and lets go when the work throws", async () => {
    const box = sandbox();
    const work = withLock(box.path("a.lock"), async () => {
      throw new Error(`free: ${await isFree(box, "a.lock")}`);
    });
    await expect(work).rejects.toThrow("free: false");
    expect(await isFree(box, "a.lock")).toBe(true);
  });

  test("a wait outlasts its timeout while others are writing, but not for ever", async () => {
    const box = sandbox();
    await holdLock(box, "a.lock");
    // As if the folder had always just changed.
    const later = new Date(Date.now() + 3_600_000);
    utimesSync(box.project, later, later);
    const began = Date.now();
    await expect(acquireWithFlock([box.path("a.lock")], 50)).rejects.toMatchObject({ code: "lock_timeout" });
    expect(Date.now() - began).toBeGreaterThan(200);
  });

  const addons = join(REPOSITORY, "node_modules/fs-ext-extra-prebuilt/binaries");
  test.runIf(existsSync(join(addons, ADDON_FILE)))("the addon and flock(1) exclude each other", async () => {
    const box = sandbox({ "a.lock": "" });
    const tryLock = loadAddon(addons);
    const descriptor = openSync(box.path("a.lock"), "r");
    const holder = await holdLock(box, "a.lock");
    expect(tryLock(descriptor)).toBe(false);
    holder.process.stdin.end();
    await holder.finished;
    expect([tryLock(descriptor), await isFree(box, "a.lock")]).toEqual([true, false]);
    closeSync(descriptor);
    expect(await isFree(box, "a.lock")).toBe(true);
    expect(loadAddon(box.project)).toBeUndefined();
  });

  test("takes a long list, waiting where one is held, with the event loop running", async () => {
    const box = sandbox();
    const paths = Array.from({ length: 230 }, (_, index) => box.path(`${index}.lock`));
    const holder = await holdLock(box, paths[7]);
    const probed = [paths[0], paths[7], paths[8], paths[229]];
    const work = withLock(paths, () => Promise.all(probed.map((path) => isFree(box, path))));
    holder.process.stdin.end();
    expect(await work).toEqual([false, false, false, false]);
  });

  test("locks the new file when the holder unlinks the old one", async () => {
    const box = sandbox();
    const holder = await holdLock(box, "a.lock");
    const work = withLock(box.path("a.lock"), async () => [
      existsSync(box.path("a.lock")),
      await isFree(box, "a.lock"),
    ]);
    await isFree(box, "a.lock");
    unlinkSync(box.path("a.lock"));
    holder.killGroup();
    expect(await work).toEqual([true, false]);
  });
});

function useFlock(script) {
  const box = sandbox({ "bin/flock": `#!/bin/sh\n${script}\n` });
  chmodSync(box.path("bin/flock"), 0o755);
  vi.stubEnv("PATH", box.path("bin"));
  onTestFinished(() => vi.unstubAllEnvs());
  return box;
}

needs("toybox", "a flock(1) without -w", () => {
  test("takes free locks, waits for a held one and gives up in time", async () => {
    const box = useFlock('exec toybox flock "$@"');
    const paths = [box.path("a.lock"), box.path("b.lock")];
    const release = await acquireWithFlock(paths, 60_000);
    await expect(acquireWithFlock([paths[1]], 50)).rejects.toMatchObject({ code: "lock_timeout" });
    const waiting = acquireWithFlock(paths, 60_000);
    release();
    (await waiting)();
  });

  test("that fails is not taken for another process", async () => {
    const path = useFlock("exit 1").path("a.lock");
    await expect(acquireWithFlock([path], 60_000)).rejects.toMatchObject({ code: "lock_failed" });
  });
});

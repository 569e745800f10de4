import { getEventListeners } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { sandbox, until } from "@watchbill/testkit";
import { describe, expect, test } from "vitest";
import { mayInclude, watchFolders } from "../src/watch.ts";

async function all(changes) {
  const seen = [];
  for await (const change of changes) seen.push(change);
  return seen;
}

test("a change made during the first look is named by an event", async () => {
  const box = sandbox({ "a/old": "", "b/old": "" });
  const watch = watchFolders([box.path("a"), box.path("b")]);
  expect((await watch.next()).value).toBe("everything");
  box.write({ "b/new": "" });
  expect((await watch.next()).value).toEqual(new Set([box.path("b/new")]));
  await watch.return();
});

describe("a file is found, and events flow again, when the folder", () => {
  test.for([
    ["is moved away", (folder) => renameSync(folder, `${folder}.old`)],
    ["is deleted", (folder) => rmSync(folder, { recursive: true })],
    ["did not exist", undefined],
  ])("%s", async ([, remove]) => {
    const box = sandbox();
    if (remove) mkdirSync(box.path("q"));
    const watch = watchFolders([box.path("q")]);
    await watch.next();
    remove?.(box.path("q"));
    box.write({ "q/first": "" });
    for await (const changes of watch) {
      if (changes !== "everything" && changes.has(box.path("q/second"))) break;
      if (mayInclude(changes, box.path("q/first"))) box.write({ "q/second": "" });
    }
    expect(existsSync(box.path("q/second"))).toBe(true);
  });
});

test("a timeout of 0 looks once, and any other ends with a last look", async () => {
  const { project } = sandbox();
  expect(await all(watchFolders([project], { timeout: 0 }))).toEqual(["everything"]);
  expect(await all(watchFolders([project], { timeout: 1 }))).toEqual(["everything", "everything"]);
});

test("an abort ends even the longest wait and leaves nothing behind", async () => {
  const { project } = sandbox();
  const stop = new AbortController();
  const watch = watchFolders([project], { signal: stop.signal, timeout: 2 ** 40 });
  await watch.next();
  const rest = all(watch);
  stop.abort();
  expect(await rest).toEqual([]);
  expect(getEventListeners(stop.signal, "abort")).toEqual([]);
  await until(() => !process.getActiveResourcesInfo().includes("FSEventWrap"));
});

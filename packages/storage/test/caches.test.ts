import fs, { readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { MINUTE, SECOND } from "@watchbill/shared/time";
import { preparation, sandbox } from "@watchbill/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openFiles } from "../src/files/storage.ts";
import { ask, CLOSE, decision, file, record } from "./samples.ts";

const NUMBERS = Array.from({ length: 150 }, (_, index) => index + 1);

/** History as another program leaves it, seen a little later, since files that are too new are not cached. */
async function withHistory() {
  const box = sandbox();
  const day = (number) => `data/escalations/archive/2026-01-${10 + (number % 10)}`;
  for (const number of NUMBERS) {
    const id = `esc-7-${number}`;
    box.write({ [`${id}.json`]: record(id, CLOSE) }, day(number));
    box.write(
      { [`${id}.json`]: decision(id, { state: "answered", escalation_id: id }) },
      "../fleet/decisions",
    );
  }
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10 * SECOND });
  onTestFinished(() => vi.useRealTimers());
  const storage = openFiles(() => {}, box.fleet);
  const replace = (path, content) => {
    box.write({ [`${path}.tmp`]: content });
    renameSync(box.path(`${path}.tmp`), box.path(path));
  };
  return { box, storage, replace, day, queue: await storage.queues.locate({ projectRoot: box.project }) };
}

/** File times move in steps of a few milliseconds. */
const clockTick = () => delay(20);

/** The paths that `work` opens or lists. */
async function touchedBy(work) {
  const spies = ["openSync", "readdirSync"].map((name) => vi.spyOn(fs, name));
  syncBuiltinESMExports();
  await work();
  const paths = spies.flatMap((spy) => spy.mock.calls.map(([path]) => `${path}`));
  vi.restoreAllMocks();
  syncBuiltinESMExports();
  return paths;
}

test("once history has been read, no call reads or lists it again", async () => {
  const { storage, queue } = await withHistory();
  const calls = () =>
    Promise.all([
      storage.decisions.open(),
      queue.get("esc-0-0"),
      queue.closedSince(0),
      file(queue, { task_id: `${Math.random()}` }),
    ]);
  const history = /decisions(\/|$)|archive\/./;
  expect((await touchedBy(calls)).filter((path) => history.test(path)).length).toBeGreaterThan(300);
  expect((await touchedBy(calls)).filter((path) => history.test(path))).toEqual([]);
});

test("what another program adds, reopens, rewrites or deletes is seen", async () => {
  const { box, storage, replace, day, queue } = await withHistory();
  const open = async () => (await storage.decisions.open()).records.map(({ key }) => key);
  expect([await open(), await queue.get("esc-9-1"), (await queue.closedSince(0)).records.length]).toEqual([
    [],
    undefined,
    150,
  ]);

  await clockTick();
  replace("../fleet/decisions/esc-7-1.json", decision("esc-7-1"));
  replace("../fleet/decisions/new.json", decision("new"));
  expect(await open()).toEqual(["esc-7-1", "new"]);
  box.write({ "../fleet/decisions/esc-7-2.json": decision("esc-7-2") });
  vi.setSystemTime(Date.now() + 10 * MINUTE);
  expect(await open()).toEqual(["esc-7-1", "esc-7-2", "new"]);

  replace(`${day(1)}/esc-9-1.json`, record("esc-9-1", CLOSE));
  rmSync(box.path(day(2)), { recursive: true });
  expect([(await queue.get("esc-9-1")).id, (await queue.closedSince(0)).records.length]).toEqual([
    "esc-9-1",
    136,
  ]);
  expect(await file(queue, { task_id: "9" })).toBe("esc-9-2");
});

test("our own write costs no new check of history, and hides nothing that another program did before, during or after it", async () => {
  const { box, storage, replace } = await withHistory();
  const { decisions } = storage;
  const open = async () => (await decisions.open()).records.map(({ key }) => key);
  const theirs = (id) => replace(`../fleet/decisions/${id}.json`, decision(id));
  const reopen = (key, meanwhile) =>
    decisions.write([key], async (writer) => {
      await writer.load(key);
      meanwhile?.();
      await writer.save(new Map([[key, { state: "open" }]]));
    });
  await open();
  await reopen("esc-7-1");
  const statSync = vi.spyOn(fs, "statSync");
  syncBuiltinESMExports();
  expect(await open()).toEqual(["esc-7-1"]);
  expect(statSync.mock.calls.length).toBeLessThan(20);
  await reopen("esc-7-1");
  theirs("at-once");
  expect(await open()).toEqual(["at-once", "esc-7-1"]);
  rmSync(box.path("../fleet/decisions/at-once.json"));
  await clockTick();

  await reopen("esc-7-2", () => theirs("during"));
  expect(await open()).toEqual(["during", "esc-7-1", "esc-7-2"]);
  await clockTick();
  theirs("esc-7-3");
  await reopen("esc-7-4");
  expect(await open()).toContain("esc-7-3");
  await reopen("esc-7-5");
  await clockTick();
  theirs("esc-7-6");
  expect(await open()).toHaveLength(7);
  await reopen("esc-7-7", () => theirs("esc-7-8"));
  expect(await open()).toContain("esc-7-8");
});

test("a queue with nothing open is not listed again, until a record or an ask appears in it", async () => {
  const { box, storage } = await withHistory();
  const names = ["a", "b", "c", "d", "e"];
  for (const name of names) box.write({ "esc-1-1.json.lock": "", ".asks/lock": "" }, name);
  box.write({ "e/esc-1-1.json": record("esc-1-1", CLOSE) });
  const queues = await Promise.all(names.map((name) => storage.queues.at(box.path(name))));
  const counts = async () =>
    (await storage.queues.readOpen(queues)).map(({ records, asks }) => records.length + asks.size);
  expect(await counts()).toEqual([0, 0, 0, 0, 0]);
  expect((await touchedBy(counts)).filter((path) => /shop\/[a-d]\b/.test(path))).toEqual([]);

  await clockTick();
  box.write({
    "a/esc-1-2.json": record("esc-1-2"),
    "b/.asks/esc-1-1.open": ask(),
    "e/esc-1-1.json": record("esc-1-1"),
  });
  expect(await counts()).toEqual([1, 1, 0, 0, 1]);
});

test("a large store of preparations is indexed however another program saves it, and its edits are seen", async () => {
  const box = sandbox();
  const { preparations } = openFiles(() => {}, box.fleet);
  box.write({ "queue/esc-7.seq": "150" });
  symlinkSync(box.path("queue"), box.path("link"));
  const save = (question) => {
    const all = NUMBERS.map((n) => preparation(["esc", box.path("link"), `esc-7-${n}`], { question }));
    const text = `\ufeff ${JSON.stringify({ preparations: all }, null, "\t").replaceAll("\n", "\r\n")}`;
    box.write({ "sitting/preparation.json": text }, box.fleet);
  };
  const read = () => preparations.read([], undefined, [["esc", box.path("queue"), "esc-7-150"]], true);
  for (const question of ['Keep "}é{"?', 'Drop "}é{"?']) {
    await clockTick();
    save(question);
    expect((await read()).records.at(-1)).toMatchObject({ question });
    expect((await read()).records).toMatchObject([
      { item: ["esc", box.path("link"), "esc-7-150"], question },
    ]);
  }
  save("");
  expect(await read()).toMatchObject({
    records: [],
    unreadable: [{ reason: expect.stringContaining("question") }],
  });
});

test.each(["", "{cut", "null", "[1]", '{"closed": 1}'])(
  "a cache that holds %j changes no result",
  async (text) => {
    const { box, storage, queue } = await withHistory();
    const read = () =>
      Promise.all([storage.decisions.about(["esc-7-3"]), queue.get("esc-7-3"), queue.closedSince(0)]);
    const before = await read();
    const folder = join(box.fleet, "cache");
    expect(readdirSync(folder)).toHaveLength(4);
    box.write(Object.fromEntries(readdirSync(folder).map((name) => [name, text])), folder);
    expect(await read()).toEqual(before);
  },
);

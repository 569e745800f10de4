import { dirname } from "node:path";
import { MAX_MESSAGE_BYTES } from "@watchbill/push/ntfy/message";
import { openFiles } from "@watchbill/storage/files/storage";
import { BIN_DIR, REPOSITORY, sandbox } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { afterPushing, dueItems, reminderFor } from "../src/forgotten/reminder.ts";
import { hoursAgo, record, stored } from "./records.ts";

const QUEUE = "data/escalations";

async function fleet(files, queues = [QUEUE]) {
  const box = sandbox(files);
  vi.stubEnv("CLAUDE_FLEET_ROOT", box.fleet);
  for (const queue of queues)
    await (await openFiles(() => {}, box.fleet).queues.at(box.path(queue))).ensure();
  // As a timer runs it: in no project, with almost no PATH.
  const timer = { cwd: "/", env: { PATH: `${BIN_DIR}:${dirname(process.execPath)}` } };
  const run = (...args) => box.run("queue-audit", ["forgotten", ...args], timer);
  const reasons = async (...args) =>
    Object.fromEntries((await run(...args)).json.forgotten.map(({ id, reasons }) => [id, reasons.join(" ")]));
  const hold = async (name) => {
    const holder = box.start("lease-cli", [
      "lease-run",
      "--name",
      name,
      "--",
      "sh",
      "-c",
      "echo holding; exec cat",
    ]);
    await holder.printed(/holding/);
    return holder;
  };
  return { box, run, reasons, hold };
}

const decision = (escalation_id, fields) => ({
  [`../fleet/decisions/${escalation_id}.json`]: {
    id: escalation_id,
    project: "shop",
    text: "?",
    filed_at: hoursAgo(0),
    escalation_id,
    ...fields,
  },
});

test("finds what is hidden or overdue, and everything once the watcher has died", async () => {
  const { box, reasons, hold } = await fleet({
    ...stored(
      QUEUE,
      ...[1, 2, 3, 4, 5, 6].map((n) => record(`esc-${n}-1`)),
      record("esc-7-1", { timestamp: hoursAgo(5), members: ["esc-7-0"] }),
      record("esc-7-0", { timestamp: hoursAgo(6), level: 1 }),
      record("esc-8-1", { timestamp: hoursAgo(9), status: "resolved" }),
    ),
    [`${QUEUE}/esc-9-1.json`]: "{",
    [`${QUEUE}/.watcher-rearm-exclude-l2`]: "\ufeffesc-2-1.json # later\r\nesc-3-1\r\nesc-4-1\r\nesc-8-1",
    [`${QUEUE}/.watcher-rearm-exclude-l1`]: "esc-1-1\n",
    [`${QUEUE}/.watch-loop-exclude`]: "esc-5-1\nesc-6-1\n",
  });
  box.write({
    ...decision("esc-2-1", { escalations_dir: box.path(QUEUE) }),
    ...decision("esc-3-1", { escalations_dir: box.path(QUEUE), state: "answered" }),
    ...decision("esc-4-1", { escalations_dir: box.path("../other/shop") }),
    ...decision("esc-5-1", { project: "Shop" }),
  });
  const watcher = await hold("watcher-shop");
  const hidden = {
    "esc-3-1": "excluded",
    "esc-4-1": "excluded",
    "esc-6-1": "excluded",
    "esc-9-1": "unreadable",
  };
  expect(await reasons()).toEqual({ ...hidden, "esc-7-1": "overdue" });
  expect(await reasons("--older-than", "6h")).toEqual(hidden);
  watcher.kill();
  await watcher.finished;
  expect(await reasons()).toMatchObject({ "esc-1-1": "unwatched", "esc-7-1": "overdue unwatched" });
});

test("a lease covers only its own queue, even among projects of one name", async () => {
  const [twin, looped, recon] = [
    `../a/shop/${QUEUE}`,
    `../b/shop/${QUEUE}`,
    "data/reconciliation/escalations",
  ];
  const { box, reasons, hold } = await fleet(
    {
      "dark-factory-orchestrator.yaml": "project_id: dark_factory\n",
      [`${QUEUE}/.watcher-rearm-exclude-l2`]: "",
      [`${recon}/.watcher-rearm-exclude`]: "",
      ...stored(QUEUE, record("esc-1-1"), record("esc-1-0", { level: 1, timestamp: hoursAgo(9) })),
      ...stored(twin, record("esc-2-1")),
      ...stored(looped, record("esc-3-1")),
      ...stored(recon, record("esc-4-1", { level: 1 })),
    },
    [QUEUE, twin, looped],
  );
  await hold("watcher-shop");
  const loop = box.start("sh", [`${REPOSITORY}/examples/watch-loop.sh`, "../b/shop"]);
  await loop.printed(/parked esc-3-1/);
  expect(await reasons()).toEqual({ "esc-4-1": "unwatched" });
  await hold("recon-watcher-df");
  expect(await reasons()).toEqual({});
  loop.kill();
  await loop.finished;
  expect(await reasons()).toEqual({ "esc-3-1": "unwatched" });
});

test("a queue that never had a watcher is not unwatched, but one whose watcher crashed is", async () => {
  const { box, reasons } = await fleet(stored(QUEUE, record("esc-1-1")));
  expect(await reasons()).toEqual({});
  await box.run("lease-cli", ["lease-run", "--name", "watcher-shop", "--", "sh", "-c", "kill -9 $PPID"]);
  expect(await reasons()).toEqual({ "esc-1-1": "unwatched" });
});

test("pushes one batch, retries a failed one, and repeats nothing within the period", async () => {
  const ntfy = await ntfyStandIn(500);
  const { box, run } = await fleet({
    ...stored(
      QUEUE,
      record("esc-1-1"),
      record("esc-2-1", { severity: "urgent" }),
      record("esc-3-1", { pin_declared_by: ["x"] }),
    ),
    [`${QUEUE}/.watcher-rearm-exclude`]: "",
    "../fleet/watchbill.json": { ntfy_url: ntfy.url },
  });
  const failed = await run();
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout + failed.stderr).not.toContain("secret-topic");

  ntfy.reply = 200;
  expect((await run("--no-push")).json.pushed).toBe(0);
  await Promise.all([run(), run()]);
  box.write(stored(QUEUE, record("esc-4-1")));
  expect((await run()).json).toMatchObject({ pushed: 1, forgotten: { length: 4 } });
  expect(ntfy.pushes.slice(1).map(({ title, message }) => [title, message.match(/^shop esc\S+/gm)])).toEqual([
    ["2 forgotten questions", ["shop esc-2-1", "shop esc-1-1"]],
    ["1 forgotten question", ["shop esc-4-1"]],
  ]);
});

const item = (id, summary = "") => ({
  queue_dir: "/q",
  project: "shop",
  id,
  severity: "info",
  summary,
  age_seconds: 9,
  reasons: ["overdue"],
  pin: null,
});

test("an item is due again once the period has passed, or if the clock went back", () => {
  const items = [item("esc-1-1")];
  const memory = afterPushing(items, { pushed_at: {} }, 1000, 5000);
  expect([4999, 5000, 5999, 6000].map((now) => dueItems(items, memory, 1000, now).length)).toEqual([
    1, 0, 0, 1,
  ]);
});

test("a reminder always fits, and accounts for every item", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary", size: "large" }),
      fc.integer({ min: 1, max: 200 }),
      (summary, count) => {
        const { message } = reminderFor(Array(count).fill(item("esc-1-1", `${summary}\nforged`)));
        const lines = message.split("\n");
        expect(Buffer.byteLength(message)).toBeLessThanOrEqual(MAX_MESSAGE_BYTES);
        expect(lines.length - 1 + Number(/and (\d+) more/.exec(lines.at(-1))?.[1] ?? 0)).toBe(count);
      },
    ),
  );
});

test("a reminder sends a person to the sitting only for what the sitting lists", async () => {
  const ntfy = await ntfyStandIn();
  const recon = "data/reconciliation/escalations";
  const old = record("esc-1-1", { level: 1, timestamp: hoursAgo(9) });
  const { box, run } = await fleet(stored(recon, old), [recon, QUEUE]);
  await run("--ntfy-url", ntfy.url);
  box.write(stored(QUEUE, old));
  await run("--ntfy-url", ntfy.url);
  expect(ntfy.pushes.map(({ message }) => message.split("\n").slice(1))).toEqual([
    ["Reconciliation records are their watcher's to close: check that it runs."],
    ["Answer with: watchbill sit"],
  ]);
});

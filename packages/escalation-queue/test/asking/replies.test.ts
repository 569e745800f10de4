import { markCollected } from "@watchbill/escalations/asking/collect";
import { askerStatuses, endSession } from "@watchbill/escalations/asking/sessions";
import { sha256 } from "@watchbill/shared/digest";
import { openContext } from "@watchbill/storage";
import { openFiles } from "@watchbill/storage/files/storage";
import { expect, test } from "vitest";
import { PUSH, repository } from "./sessions.ts";

async function storageOf(box, id) {
  const context = await openContext({ storage: openFiles(() => {}, box.fleet) });
  const queue = await context.storage.queues.locate({ projectRoot: box.project });
  return { context, queue, ask: async () => (await queue.getAsks([id])).get(id) };
}

test("watchbill's reply is short, and escalation-queue adds the same keys to the record", async () => {
  const { box, a, b, answer } = repository();
  const flags = ["--option", "Push", "--option", "Wait", "--recommend", "b", "--multi"];
  const { id, ...pending } = (await a.short("ask", PUSH, ...flags)).json;
  expect(pending).toEqual({
    status: "pending",
    question: PUSH,
    resolution: null,
    choices: [],
    note: "",
    joined: false,
  });
  expect(await (await storageOf(box, id)).ask()).toMatchObject({ recommend: 1, multi: true });
  const timedOut = await b.short("wait", id, "--timeout", "0");
  expect(timedOut).toMatchObject({ exitCode: 124, json: { id, timed_out: true } });
  expect(timedOut.stdout.length).toBeLessThan(400 + PUSH.length);

  await answer(id, "B: Wait\n\nNote: CI is red");
  const reply = {
    id,
    status: "resolved",
    question: PUSH,
    choices: [{ label: "B", text: "Wait" }],
    note: "CI is red",
  };
  expect((await a.short("wait", id)).json).toEqual({
    ...reply,
    resolution: expect.any(String),
    timed_out: false,
  });
  expect((await a("wait", id)).json).toMatchObject({
    ...reply,
    level: 2,
    notice: expect.stringContaining("only once"),
  });
});

test("the reply gives the detail and options that an amendment added", async () => {
  const { a, script, answer } = repository();
  const id = await a.ask("--detail", "To staging", "--option", "Push");
  await script("amend", id, "--detail", "It goes to production", "--options", "Revert");
  await answer(id, "The second");
  expect((await a("answers", "--peek", "--text")).stdout).toContain("It goes to production");
  const { added_detail, shown_options } = (await a.short("wait", id)).json;
  expect(added_detail).toBe("Amended: It goes to production\nOffers: Revert");
  expect(shown_options.map(({ text }) => text)).toEqual(["Push", "Revert"]);
});

test("the reply gives the wording that was answered, after an amendment, a preparation or a promotion", async () => {
  const { box, a, script, answer } = repository();
  const ids = [];
  for (const name of ["users", "orders", "logs"]) ids.push((await a("ask", `Drop ${name}?`)).json.id);
  await script("amend", ids[0], "--summary", "Keep users?");
  const { context, queue } = await storageOf(box);
  const { preparations } = context.storage;
  const prepare = (...list) => preparations.update(preparations.locate(box.project), () => list);
  await prepare(preparation(queue.id, ids[1]));
  const cluster = [
    "--task-id",
    "9",
    "--agent-role",
    "watcher",
    "--root-cause",
    "x",
    "--summary",
    "Keep logs?",
  ];
  const promoted = (await script("promote", ...cluster, "--member-ids", ids[2])).json.id;
  for (const id of [ids[0], ids[1], promoted]) await answer(id, "Yes");
  await prepare();

  const { json } = await a("answers", "--peek");
  expect(json.map(({ question }) => question)).toEqual(["Keep users?", "Keep orders?", "Keep logs?"]);
  expect((await a("answers", "--text")).stdout).toMatch(/Asked as: Drop users\?\n {2}Question: Keep users\?/);
});

const preparation = (queue, id) => ({
  item: ["esc", queue, id],
  question: "Keep orders?",
  options: ["A", "B"].map((label) => ({ label, text: `Way ${label}`, ramification: "Little" })),
  recommendation: { no_lean: "Either" },
  on_apply: "Close it",
  prepared_by: "watcher",
  prepared_at: new Date().toISOString(),
});

test("only its asker withdraws a question, which ends the wait and frees its key", async () => {
  const { a, b, script, answer } = repository();
  const waiter = a.start("ask", PUSH, "--key", "k", "--wait");
  const [id] = await waiter.printed(/esc-\S+(?=\n)/);
  for (const other of [b, script]) {
    expect(await other("withdraw", id)).toMatchObject({ exitCode: 1, json: { code: "not_asker" } });
  }
  for (const withdraw of [a.short, a])
    expect((await withdraw("withdraw", id)).json).toMatchObject({ withdrawn: true });
  expect(await waiter.finished).toMatchObject({ exitCode: 1, json: { status: "dismissed" } });
  expect((await a("list")).json).toEqual([]);

  const next = await a.ask("--key", "k");
  await answer(next, "No");
  expect((await a("withdraw", next)).json.code).toBe("already_closed");
  expect(await a.answers()).toEqual(["No"]);
});

test("an asker is waiting, then gone, and on resuming is told that the watcher took its answer", async () => {
  const { box, a, answer } = repository();
  const waiter = a.start("ask", PUSH, "--wait");
  const [id] = await waiter.printed(/esc-\S+(?=\n)/);
  const { context, queue, ask } = await storageOf(box, id);
  const status = async () => (await askerStatuses(context, [await ask()]))[0];
  const take = async () =>
    (await markCollected(context, queue, id, { as: "watcher", by: "watcher" })).applied;
  expect(await status()).toEqual({
    description: "Claude Code sion-a on main",
    isWaiting: true,
    hasEnded: false,
  });
  waiter.killGroup();
  await waiter.finished;
  expect(await status()).toMatchObject({ isWaiting: false, hasEnded: false });
  await endSession({ ...context, caller: (await ask()).asker });
  expect(await status()).toMatchObject({ hasEnded: true });

  expect(await take()).toBe(false);
  await answer(id, "Certainly");
  expect([await take(), await take()]).toEqual([true, false]);
  expect((await a.hook()).lines).toEqual([
    expect.stringMatching(/^esc-ask-1 .*The watcher took this answer/),
  ]);
  expect((await a.hook()).lines).toEqual([]);
  expect(await status()).toMatchObject({ hasEnded: false });
  expect(await a("wait", id)).toMatchObject({
    exitCode: 1,
    json: { notice: expect.stringContaining("watcher") },
  });
});

test("a close by another program is told with the prepared wording too", async () => {
  const { box, a } = repository();
  const id = await a.ask();
  const { context, queue } = await storageOf(box);
  const { preparations } = context.storage;
  await preparations.update(preparations.locate(box.project), () => [preparation(queue.id, id)]);
  const closed = { status: "resolved", resolution: "Yes", resolved_at: new Date().toISOString() };
  box.write({ [`${id}.json`]: { ...(await queue.get(id)), ...closed } }, queue.id);
  expect((await a.short("wait", id)).json.question).toBe("Keep orders?");
});

test("the preparations are read once for all the answers of a queue", async () => {
  const { box, a } = repository();
  const ids = [(await a("ask", "Drop users?")).json.id, (await a("ask", "Drop logs?")).json.id];
  const { queue } = await storageOf(box);
  const closed = { status: "resolved", resolution: "Yes", resolved_at: new Date().toISOString() };
  for (const id of ids) box.write({ [`${id}.json`]: { ...(await queue.get(id)), ...closed } }, queue.id);
  box.write({ "sitting/preparation.json": "{" }, box.fleet);
  const { json, stderr } = await a("answers", "--peek");
  expect(json.map(({ question }) => question)).toEqual(["Drop users?", "Drop logs?"]);
  expect(stderr.match(/cannot tell whether the question was reworded/g)).toHaveLength(1);
});

test("an ask that names only a folder belongs to whoever works there, even after a move", async () => {
  const { box, a, script, answer } = repository();
  box.git(["worktree", "add", "--quiet", "../side"]);
  const id = await script.in("../side").ask();
  const { queue, ask } = await storageOf(box, id);
  const fingerprint = sha256(JSON.stringify(["ask", PUSH, "", []]));
  const stored = {
    worktree: box.path("../side"),
    fingerprint,
    keyed: false,
    asked_at: (await ask()).asked_at,
  };
  box.write({ [`.asks/${id}.open`]: stored }, queue.id);
  box.git(["worktree", "move", "../side", "../moved"]);
  expect(await a.in("../moved").ask()).toBe(id);
  await answer(id, "Yes");
  expect([await a.answers(), await a.in("../moved").answers()]).toEqual([[], ["Yes"]]);
});

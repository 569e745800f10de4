import { cpSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { ask } from "@watchbill/escalations/asking/ask";
import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { waitForAnswer } from "@watchbill/escalations/asking/wait";
import { applyRulings } from "@watchbill/escalations/operations/apply-ruling";
import { until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { context } from "../queue-fixture.ts";
import { project, QUESTION, QUEUE } from "./support.ts";

const ASK_AND_WAIT = ["ask", QUESTION, "--wait"];

test.each([
  ["resume", "resolved", 0],
  ["close_only", "dismissed", 1],
])("the id comes at once, and %s ends the wait as %s", async (action, status, exitCode) => {
  const box = project();
  const waiter = await box.startWaiting(ASK_AND_WAIT);
  await box.answer(waiter.id, "Because", "--action", action);
  expect(await waiter.finished).toMatchObject({
    exitCode,
    stderr: "esc-ask-1\n",
    json: { id: "esc-ask-1", status, resolution: "Because" },
  });
  expect((await box.queue(["answers"])).json).toEqual([]);
});

test("a timeout leaves the question open, and a park is not an answer", async () => {
  const box = project();
  const timedOut = { exitCode: 124, json: { code: "timed_out", id: "esc-ask-1" } };
  expect(await box.ask(["--wait", "--timeout", "0.05"])).toMatchObject(timedOut);
  await box.answer("esc-ask-1", "Later", "--action", "park");
  expect(await box.queue(["wait", "esc-ask-1", "--timeout", "0"])).toMatchObject(timedOut);
});

test("a waiter that is killed and restarted still gets its answer", async () => {
  const box = project();
  for (let kills = 0; kills < 2; kills++) {
    const waiter = await box.startWaiting(ASK_AND_WAIT);
    waiter.killGroup();
    await waiter.finished;
  }
  await box.answer("esc-ask-1", "Yes");
  expect(await box.queue(ASK_AND_WAIT)).toMatchObject({ exitCode: 0, json: { resolution: "Yes" } });
  expect(box.pending()).toEqual([]);
});

test("50 waiters each get their own answer", async () => {
  const box = project();
  const env = { WATCHBILL_LOCK_TIMEOUT: "110" };
  const questions = Array.from({ length: 50 }, (_, number) => `Question ${number}?`);
  const waiters = questions.map((question) =>
    box.start("escalation-queue", ["ask", question, "--wait"], { env }),
  );
  const ids = await Promise.all(waiters.map(async (waiter) => (await waiter.printed(/^(esc-\S+)\n/))[1]));
  const rulings = ids.map((id, index) => ({ escalation_id: id, resolution: `Re: ${questions[index]}` }));
  await applyRulings(context, await context.storage.queues.at(box.path(QUEUE)), rulings);
  const ended = await Promise.all(waiters.map((waiter) => waiter.finished));
  expect(ended.map(({ exitCode, json }) => [exitCode, json.summary, json.resolution])).toEqual(
    questions.map((question) => [0, question, `Re: ${question}`]),
  );
});

test("waiting on a member ends when its cluster is closed", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  const member = box.readJson(QUEUE, `${id}.json`);
  box.write({ "esc-9-1.json": { ...member, id: "esc-9-1", task_id: "9", members: [id] } }, QUEUE);
  const waiter = await box.startWaiting(["wait", id]);
  await box.answer("esc-9-1", "For all of them");
  expect(await waiter.finished).toMatchObject({
    exitCode: 0,
    json: { id, resolution: "For all of them", resolved_by: "l2-cascade:esc-9-1" },
  });
});

test("waiting on a member ends when someone closes its cluster by editing the file in place", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  const cluster = { ...box.readJson(QUEUE, `${id}.json`), id: "esc-9-1", task_id: "9", members: [id] };
  box.write({ "esc-9-1.json": cluster }, QUEUE);
  const waiter = await box.startWaiting(["wait", id]);
  // A folder that has changed lately is read again in any case.
  await until(() => Date.now() - statSync(box.path(QUEUE)).ctimeMs > 3500);
  const close = { status: "resolved", resolution: "Yes", resolved_at: new Date().toISOString() };
  writeFileSync(box.path(QUEUE, "esc-9-1.json"), JSON.stringify({ ...cluster, ...close }));
  expect(await waiter.finished).toMatchObject({ exitCode: 0, json: { id, resolution: "Yes" } });
});

test("a record that vanishes, or never was, is an error", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  const waiter = await box.startWaiting(["wait", id]);
  rmSync(box.path(QUEUE, `${id}.json`));
  expect(await waiter.finished).toMatchObject({ exitCode: 1, json: { code: "vanished" } });
  expect(await box.queue(["wait", id])).toMatchObject({ exitCode: 1, json: { code: "not_found" } });
  expect((await box.queue(["answers"])).stderr).toContain(`${id} is not in`);
  expect((await box.ask()).json).toMatchObject({ id: "esc-ask-2", joined: false });
});

test("another question that takes the id is not the answer", async () => {
  const box = project();
  const { id } = (await box.ask()).json;
  const waiter = await box.startWaiting(["wait", id]);
  const other = {
    ...box.readJson(QUEUE, `${id}.json`),
    summary: "Ship?",
    status: "resolved",
    resolution: "Yes",
  };
  box.write({ [`${id}.json`]: other }, QUEUE);
  expect(await waiter.finished).toMatchObject({ exitCode: 1, json: { code: "vanished" } });
});

test("the answer arrives through a queue folder that was replaced", async () => {
  const box = project();
  const waiter = await box.startWaiting(["wait", (await box.ask()).json.id]);
  cpSync(box.path(QUEUE), box.path("copy"), { recursive: true });
  renameSync(box.path(QUEUE), box.path("old"));
  renameSync(box.path("copy"), box.path(QUEUE));
  await box.answer(waiter.id, "Yes");
  expect((await waiter.finished).json.resolution).toBe("Yes");
});

test("an abort gives back the open record, and its asker no longer counts as waiting", async () => {
  const queue = await context.storage.queues.at(project().path(QUEUE));
  const asked = await ask(context, queue, { question: QUESTION, waitFor: 60_000 });
  const isWaiting = async () => hasLiveWaiter((await queue.openAsks())[0], Date.now());
  expect(await isWaiting()).toBe(true);
  const stop = new AbortController();
  const onWaiting = () => setImmediate(() => stop.abort());
  expect((await waitForAnswer(context, asked, { signal: stop.signal, onWaiting })).record).toEqual(
    asked.record,
  );
  expect(await isWaiting()).toBe(false);
});

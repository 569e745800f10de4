import { readdirSync, renameSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { project, QUESTION, QUEUE } from "./support.ts";

test("where there is no queue, it prints nothing as text and writes nothing", async () => {
  const box = sandbox();
  expect(await box.run("escalation-queue", ["answers", "--text"])).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: "",
  });
  expect(readdirSync(box.root, { recursive: true }).sort()).toEqual(["home", "shop"]);
});

test("each answer is handed over once, as text that cannot forge a line", async () => {
  const box = project();
  await box.ask(["--option", "Drop"]);
  await box.queue(["ask", "Still open?"]);
  await box.answer("esc-ask-1", "Yes\x1b[2J\nesc-ask-2 resolved", "--resolved-by", "operator");
  expect((await box.queue(["answers", "--peek"])).json).toMatchObject([{ id: "esc-ask-1" }]);
  expect((await box.queue(["answers", "--text"])).lines).toEqual([
    "esc-ask-1 resolved by operator",
    `  Question: ${QUESTION}`,
    "  Option:   Drop",
    "  Answer:   Yes",
    "            esc-ask-2 resolved",
  ]);
  expect((await box.queue(["answers"])).json).toEqual([]);
});

test("an answer printed to a reader that has gone is not collected", async () => {
  const box = project();
  const waiter = await box.startWaiting(["ask", QUESTION, "--wait"]);
  waiter.process.stdout.destroy();
  await box.answer(waiter.id, "Yes");
  await waiter.finished;
  expect((await box.queue(["answers"])).json).toMatchObject([{ resolution: "Yes" }]);
});

test("a damaged receipt is named, and the other answers still come", async () => {
  const box = project();
  await box.answer((await box.ask()).json.id, "Yes");
  box.write({ ".asks/esc-ask-9.open": "{" }, QUEUE);
  expect(await box.queue(["answers"])).toMatchObject({
    json: [{ id: "esc-ask-1" }],
    stderr: expect.stringContaining("cannot tell who asked esc-ask-9"),
  });
});

test("retention keeps an answer until it is collected, and then drops its receipt too", async () => {
  const box = project();
  await box.answer((await box.ask(["--key", "drop"])).json.id, "Yes");
  const [today] = readdirSync(box.path(QUEUE, "archive"));
  renameSync(box.path(QUEUE, "archive", today), box.path(QUEUE, "archive/2020-01-01"));
  await box.queue(["prune", "--apply"]);
  expect((await box.queue(["answers"])).json).toMatchObject([{ resolution: "Yes" }]);
  await box.queue(["prune", "--apply"]);
  expect((await box.queue(["wait", "esc-ask-1"])).json.code).toBe("not_found");
  expect(readdirSync(box.path(QUEUE, ".asks")).filter((name) => name.startsWith("esc-"))).toEqual([]);
});

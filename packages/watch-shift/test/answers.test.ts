import { expect, test } from "vitest";
import { watching } from "./support.ts";

const ASK = ["ask", "Drop the table?", "--option", "Yes"];

/** A question of a session whose client still runs, and a person's yes to it. */
async function answered() {
  const watch = await watching();
  const { box, shift, brief } = watch;
  const client = box.start("cat");
  const asker = (pid = client.pid) => ({ env: { CLAUDE_CODE_SESSION_ID: "asker", CLAUDE_PID: `${pid}` } });
  await box.run("escalation-queue", ASK, asker());
  await shift("prepare", "esc-ask-1", "--question", "Drop the empty table?");
  await brief();
  await box.run("prepare-sitting", ["answer", "1=A"]);
  return { ...watch, client, asker };
}

test("an answer goes to the watcher once its asker has ended, and is undone until it says otherwise", async () => {
  const { box, begin, shift, next, brief, client, asker } = await answered();
  expect(await next()).toEqual([]);
  const waiting = begin("next");
  client.kill();
  const { items } = (await waiting.finished).json;
  expect(items).toMatchObject([
    {
      kind: "answer",
      question: "Drop the empty table?",
      answer: "A: Yes",
      notice: expect.stringContaining("another agent's question"),
    },
  ]);
  expect(await brief()).toContain("Answered, not yet done");

  const resumed = await box.run("escalation-queue", ASK, asker(process.ppid));
  expect(resumed.json).toMatchObject({
    id: "esc-ask-1",
    notice: expect.stringContaining("The watcher took this answer"),
  });
  expect(await next()).toEqual(items);
  await shift("done", "esc-ask-1");
  expect(await next()).toEqual([]);
  expect(await brief()).not.toContain("Answered, not yet done");
  expect((await shift("spawn", "esc-ask-1", "--command", "true")).exitCode).toBe(1);
});

test("an answer that its asker can collect, or has, is never the watcher's", async () => {
  const { box, shift, next, client, asker } = await answered();
  expect((await shift("done", "esc-ask-1")).json.code).toBe("collected");
  const { json } = await box.run("escalation-queue", ["wait", "esc-ask-1"], asker());
  expect([json.resolution, json.notice]).toEqual(["A: Yes", undefined]);
  client.kill();
  await client.finished;
  expect(await next()).toEqual([]);
  expect((await shift("done", "esc-ask-1")).json.code).toBe("collected");
});

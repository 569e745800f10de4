import { readdirSync, rmSync } from "node:fs";
import { draftQuestion } from "@watchbill/escalations/asking/question";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project, QUESTION, QUEUE } from "./support.ts";

test("with no set-up, linked worktrees share a queue but never an answer", async () => {
  const box = sandbox();
  box.repository({ "src/a": "" });
  box.git(["worktree", "add", "--quiet", "../side"]);
  const queue = (cwd, ...args) => box.run("escalation-queue", args, { cwd });
  const watcher = box.start("watcher-rearm", ["--level", "2"]);
  await watcher.printed(/ARMED/);

  const { id } = (await queue("../side/src", "ask", QUESTION, "--key", "k")).json;
  expect((await watcher.finished).json).toMatchObject({ id, worktree: box.path("../side") });
  expect((await queue(".", "ask", QUESTION, "--key", "k")).json.id).not.toBe(id);
  await queue(".", "resolve", id, "--resolution", "Yes");
  expect((await queue(".", "answers")).json).toEqual([]);
  expect((await queue(".", "wait", id)).json.resolution).toBe("Yes");
  expect((await queue("../side", "answers")).json).toMatchObject([{ id, resolution: "Yes" }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a new worktree in a reused folder does not get the old one's yes", async () => {
  const box = sandbox();
  box.repository({ a: "" });
  const queue = (...args) => box.run("escalation-queue", args, { cwd: "../slot" });
  box.git(["worktree", "add", "--quiet", "-b", "first", "../slot"]);
  const { id } = (await queue("ask", QUESTION)).json;
  await queue("resolve", id, "--resolution", "Yes");
  box.git(["worktree", "repair", "../slot"]);
  expect((await queue("answers", "--peek")).json).toMatchObject([{ id }]);

  box.git(["worktree", "remove", "../slot"]);
  box.git(["worktree", "add", "--quiet", "-b", "second", "../slot"]);
  expect((await queue("answers")).json).toEqual([]);
  expect((await queue("ask", QUESTION)).json).toMatchObject({ status: "pending", joined: false });
  expect((await queue("ask", QUESTION)).json.joined).toBe(true);
  expect((await queue("wait", id)).json.resolution).toBe("Yes");
});

test("a question that starts with a dash is refused with the way to ask it", async () => {
  const box = project();
  const ask = (...args) => box.run("escalation-queue", ["ask", ...args]);
  expect((await ask("--force is needed; may I?")).stderr).toContain("after --");
  expect((await ask(QUESTION, "--force")).stderr).not.toContain("after --");
  expect((await ask("--", "--force is needed; may I?")).json.status).toBe("pending");
});

test("the question is filed at level 2 as given, with nothing of ours in the record", async () => {
  const box = project();
  const flags = ["--option", "Drop", "--option", "Keep", "--task-id", "7", "--severity", "urgent"];
  const asked = await box.ask([...flags, "--detail", "-"], { input: "\ufeff  Rows: 0\r\nSize: 1\r\n" });
  expect(asked.json).toEqual({ id: "esc-7-1", status: "pending", level: 2, joined: false });
  const record = box.readJson(QUEUE, "esc-7-1.json");
  expect(record).toMatchObject({
    level: 2,
    severity: "urgent",
    summary: QUESTION,
    detail: "  Rows: 0\nSize: 1",
    options: ["Drop", "Keep"],
  });
  const { id, task_id, agent_role, severity, category, summary } = record;
  const bare = escalationSchema.parse({ id, task_id, agent_role, severity, category, summary });
  expect(Object.keys(record).sort()).toEqual(Object.keys(bare).sort());
});

test("two asks are the same exactly when task, question, detail and options are", () => {
  const word = fc.constantFrom("a", "b", "a,b", '"');
  const ask = fc.record({
    taskId: word,
    question: word,
    detail: word,
    options: fc.array(word, { maxLength: 2 }),
  });
  const print = (asked, severity, key) =>
    draftQuestion({ ...asked, severity, key }, { session: "a" }, Math.random()).ask.fingerprint;
  fc.assert(
    fc.property(ask, ask, fc.constantFrom("taskId", "question", "detail", "options"), (one, other, field) => {
      const changed = { ...one, [field]: other[field] };
      const same = JSON.stringify(one) === JSON.stringify(changed);
      expect(print(one, "info") === print(changed, "urgent")).toBe(same);
      expect(print(one, "info", "key")).toBe(print(changed, "info", "key"));
    }),
  );
});

test("concurrent retries join one record", async () => {
  const box = project();
  const asked = await Promise.all(Array.from({ length: 8 }, () => box.ask()));
  expect(asked.map(({ json }) => json.id)).toEqual(Array(8).fill("esc-ask-1"));
  expect(asked.filter(({ json }) => !json.joined)).toHaveLength(1);
  expect(box.pending()).toEqual(["esc-ask-1.json"]);
});

test("a retry gets the uncollected answer, and a collected yes is not reused", async () => {
  const box = project();
  await box.answer((await box.ask()).json.id, "Yes");
  expect((await box.ask()).json).toMatchObject({ id: "esc-ask-1", status: "resolved", resolution: "Yes" });
  expect((await box.ask()).json).toMatchObject({ id: "esc-ask-2", status: "pending" });
});

test("a key keeps its answer after it is collected", async () => {
  const box = project();
  await box.answer((await box.ask(["--key", "drop"])).json.id, "Yes");
  expect((await box.queue(["answers"])).json).toHaveLength(1);
  const again = await box.ask(["--key", "drop", "--wait"]);
  expect(again.json).toMatchObject({ id: "esc-ask-1", resolution: "Yes" });
  expect((await box.queue(["answers"])).json).toEqual([]);
});

test("an id issued again after the queue was emptied does not bring a stranger's answer", async () => {
  const box = project();
  await box.ask();
  const stranger = { ...box.readJson(QUEUE, "esc-ask-1.json"), timestamp: "2031-01-01", status: "resolved" };
  box.write({ "esc-ask-1.json": stranger }, QUEUE);
  expect((await box.queue(["answers"])).json).toEqual([]);
  expect((await box.ask()).json).toMatchObject({ id: "esc-ask-2", status: "pending" });
});

test("a question that cannot be stored names the folder and the way round", async () => {
  const box = project();
  rmSync(box.path("data"), { recursive: true });
  box.write({ queues: "" }, box.fleet);
  const failed = await box.ask();
  expect(failed).toMatchObject({ exitCode: 1, json: { code: "cannot_store" } });
  expect(failed.stderr).toMatch(/fleet\/queues[\s\S]*mcp/);
});

test.each([
  [[" "], "the question is empty"],
  [["Q", "--option", ""], "an option is empty"],
  [["Q", "--key", ""], "the key is empty"],
  [["Q", "--severity", "high"], "invalid severity"],
  [["Q", "--option", "Go", "--recommend", "B"], "Give one of A"],
  [["Q", "--multi"], "needs options"],
  [["Q", "--timeout", "5"], "--timeout needs --wait"],
])("ask %j is a usage error that writes nothing", async (args, message) => {
  const box = project();
  expect(await box.queue(["ask", ...args])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(box.path(QUEUE))).toEqual([".keep"]);
});

test("questions that name no task are not related to each other", async () => {
  const box = project();
  await box.ask();
  await box.ask(["--option", "Drop"]);
  expect((await box.queue(["resolve", "esc-ask-1", "--resolution", "No"])).json.related_pending).toEqual([]);
});

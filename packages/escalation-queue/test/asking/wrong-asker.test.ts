import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { sandbox, until } from "@watchbill/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { overStdio } from "../mcp-clients.ts";
import { PUSH, repository } from "./sessions.ts";

const idOf = async (waiter) => (await waiter.printed(/esc-\S+(?=\n)/))[0];

test("two sessions in one checkout ask the same words, and each gets its own answer", async () => {
  const { a, b, answer } = repository();
  const waiters = [a, b].map((session) => session.start("ask", PUSH, "--wait"));
  const ids = await Promise.all(waiters.map(idOf));
  await answer(ids[0], "Yes");
  await answer(ids[1], "No");
  const ended = await Promise.all(waiters.map(({ finished }) => finished));
  expect(ended.map(({ json }) => json.resolution)).toEqual(["Yes", "No"]);
});

test("another session is told of an answer and may read it, but only its asker collects it", async () => {
  const { a, b, answer } = repository();
  const id = await a.ask();
  await answer(id, "Certainly");
  expect((await b.hook()).lines).toEqual([
    expect.stringMatching(/^An earlier session .* 1 answer .*esc-ask-1/),
  ]);
  expect((await b("wait", id)).json.notice).toMatch(/^Someone else asked this \(Claude Code .*-a on main\)/);
  expect(await b.answers()).toEqual([]);
  expect((await a.hook({ agent_id: "helper" })).stdout).toBe("");
  expect((await a.hook()).stdout).toContain("Certainly");
  expect((await a("ask", PUSH)).json).toMatchObject({ status: "pending", joined: false });
});

test("of several `answers` at once, one prints the yes", async () => {
  const { a, answer } = repository();
  await answer(await a.ask(), "Yes");
  expect((await Promise.all([a.answers(), a.answers(), a.answers(), a.answers()])).flat()).toEqual(["Yes"]);
});

test.each([
  [6, ["Yes"]],
  [8, []],
])("an uncollected yes that is %i days old serves a repeat as %j", async (days, served) => {
  const { box, a, answer } = repository();
  await answer(await a.ask(), "Yes");
  const path = readdirSync(box.fleet, { recursive: true }).find((name) =>
    /archive.*esc-ask-1\.json$/.test(name),
  );
  const resolved_at = new Date(Date.now() - days * 86_400_000).toISOString();
  box.write({ [path]: { ...box.readJson(box.fleet, path), resolved_at } }, box.fleet);
  expect([(await a("ask", PUSH)).json.resolution ?? []].flat()).toEqual(served);
  expect(await a.answers()).toEqual([]);
});

describe("a background wait that outlives its session leaves the answer uncollected", () => {
  test("when the client's process has ended", async () => {
    const { session, a, answer } = repository();
    const client = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
    onTestFinished(() => client.kill());
    const waiter = session("session-a", { CLAUDE_PID: `${client.pid}` }).start("ask", PUSH, "--wait");
    const id = await idOf(waiter);
    client.kill();
    await once(client, "exit");
    await answer(id, "Yes");
    await waiter.finished;
    expect(await a.answers()).toEqual(["Yes"]);
  });

  test("when only the shell that started it can tell", async () => {
    const { box, a, answer } = repository();
    const env = { CLAUDE_CODE_SESSION_ID: "session-a" };
    const shell = box.start("sh", ["-c", `escalation-queue ask "${PUSH}" --wait --timeout 60 >../out &`], {
      env,
    });
    await answer(await idOf(shell), "Yes");
    await until(() => box.read("../out").includes("Yes"));
    expect(await a.answers()).toEqual(["Yes"]);
  });
});

test("a key never returns a yes for a detail that the person did not see", async () => {
  const { a, answer } = repository();
  const ask = (...flags) => a("ask", "Run this SQL?", "--key", "sql", ...flags);
  const { id } = (await ask("--detail", "SELECT 1")).json;
  const refusal = {
    exitCode: 1,
    json: { code: "key_reused", error: expect.stringContaining("another detail") },
  };
  expect(await ask("--detail", "DROP TABLE users")).toMatchObject(refusal);
  await answer(id, "Yes");
  expect(await ask("--detail", "DROP TABLE users")).toMatchObject(refusal);
  expect(await ask("--detail", "SELECT\n1")).toMatchObject(refusal);
  expect((await ask("--detail", "SELECT 1\r\n")).json.resolution).toBe("Yes");
  expect((await ask()).json.resolution).toBe("Yes");
});

test.each([
  [
    ["--resolved-by", "escalation-watcher-auto"],
    expect.stringMatching(/^No person.*escalation-watcher-auto/),
  ],
  [["--resolved-by", "claude-task-7-steward"], expect.stringMatching(/^No person/)],
  [["--resolved-by", "sam"], undefined],
  [["--resolved-by", "interactive"], undefined],
])("an agent is told whether a ruling made with %j is a program's", async (flags, notice) => {
  const { a, b } = repository();
  const id = await a.ask();
  await b("resolve", id, "--resolution", "Yes", ...flags);
  const { json } = await a("wait", id);
  expect([json.resolution, json.notice]).toEqual(["Yes", notice]);
});

test("a script's answer is still its own after `git init`", async () => {
  const box = sandbox();
  const run = async (...args) => (await box.run("escalation-queue", args)).json;
  const { id } = await run("ask", PUSH);
  box.git(["init", "--quiet"]);
  await run("resolve", id, "--resolution", "Yes");
  expect(await run("answers")).toMatchObject([{ id, resolution: "Yes" }]);
});

test("a key that is reused for another question is refused, and null is no key", async () => {
  const { box, a, b, answer } = repository();
  await answer(await a.ask("--key", "k"), "Yes");
  const refusal = { exitCode: 1, json: { code: "key_reused", error: expect.stringContaining(PUSH) } };
  expect(await a("ask", "Drop it all?", "--key", "k")).toMatchObject(refusal);
  expect(await a("ask", PUSH, "--option", "Force", "--key", "k")).toMatchObject(refusal);
  expect((await b("ask", "Drop it all?", "--key", "k")).json.status).toBe("pending");

  const { call } = await overStdio(box);
  await answer((await call("ask_human", { question: "One?", key: "null" })).id, "Yes");
  expect(await call("ask_human", { question: "Two?", key: "null" })).toMatchObject({ status: "pending" });
});

describe.each(["a", "script"])("as %s", (who) => {
  test("a wait in a submodule that once asked gets this question's answer", async () => {
    const { box, answer, [who]: asker } = repository();
    box.git(["clone", "--quiet", ".", "../library"]);
    box.git(["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "../library", "sub"]);
    await answer(await asker.in("sub").ask(), "The old yes", "sub");
    const id = await asker.ask();
    await answer(id, "No");
    expect(await asker.in("sub")("wait", id)).toMatchObject({ json: { id: "esc-ask-1", resolution: "No" } });
  });

  test("an answer follows a move, and a newcomer at the old path gets nothing", async () => {
    const { box, answer, [who]: asker, script, b } = repository();
    const id = await asker.ask();
    renameSync(box.project, box.path("../shop2"));
    box.git(["init", "--quiet", box.project], box.home);
    await answer(id, "Yes", "../shop2");
    expect(await script.answers()).toEqual([]);
    expect((await b("wait", id, "--timeout", "0")).json.code).toBe("not_found");
    expect(await asker.in("../shop2").answers()).toEqual(["Yes"]);
  });
});

test("scripts in two copies of a checkout each get their own answer", async () => {
  const { box, script, answer } = repository();
  const first = await script.ask();
  cpSync(box.project, box.path("../copy"), { recursive: true });
  const copy = script.in("../copy");
  const second = await copy.ask();
  await answer(first, "Yes");
  await answer(second, "No");
  expect([await copy.answers(), await script.answers()]).toEqual([["No"], ["Yes"]]);
});

test("an ask that the first release stored does not go to a repository made at its path since", async () => {
  const { box, script, answer } = repository();
  const id = await script.ask();
  await answer(id, "Yes");
  const { queue_dir } = (await script("where", "--json")).json;
  const path = `${queue_dir}/.asks/${id}.open`;
  const { asked_at } = box.readJson(path);
  box.write({ [path]: { worktree: box.project, fingerprint: "f", keyed: false, asked_at } });
  expect((await script("answers", "--peek")).json).toHaveLength(1);
  const beforeTheRepository = new Date("2001-01-01");
  utimesSync(path, beforeTheRepository, beforeTheRepository);
  expect(await script.answers()).toEqual([]);
});

test("two repositories that take turns at one path share nothing", async () => {
  const { box, script, answer } = repository();
  box.git(["clone", "--quiet", ".", "../other"]);
  const swap = () => {
    renameSync(box.project, `${box.project}.out`);
    renameSync(`${box.root}/other`, box.project);
    renameSync(`${box.project}.out`, `${box.root}/other`);
  };
  await answer(await script.ask("--key", "k"), "Yes");
  swap();
  expect((await script("ask", PUSH, "--key", "k")).json).toMatchObject({ status: "pending", joined: false });
  swap();
  expect((await script("list")).json).toEqual([]);
  expect(await script.answers()).toEqual(["Yes"]);
});

test("linked worktrees keep their answers through a restore from a copy, a step of the clock and a move", async () => {
  const { box, script, answer } = repository();
  box.git(["worktree", "add", "--quiet", "../side"]);
  const inAMinute = Date.now() / 1000 + 60;
  utimesSync(box.path(".git/worktrees/side/commondir"), inAMinute, inAMinute);
  await answer(await script.ask(), "For main");
  await answer(await script.in("../side").ask(), "For side");
  for (const name of ["shop", "side"]) {
    cpSync(`${box.root}/${name}`, `${box.root}/copy`, { recursive: true });
    rmSync(`${box.root}/${name}`, { recursive: true });
    renameSync(`${box.root}/copy`, `${box.root}/${name}`);
  }
  box.git(["worktree", "move", "../side", "../moved"]);
  expect(await script.in("../moved").answers()).toEqual(["For side"]);
  expect(await script.answers()).toEqual(["For main"]);
});

test("an MCP call is for the session and worktree that the client names", async () => {
  const { box, a, session, answer } = repository();
  box.git(["worktree", "add", "--quiet", "../side"]);
  const { client, call } = await overStdio(box);
  const caller = { session_id: "session-a", cwd: box.path("../side") };
  const askAs = async (caller) => (await call("ask_human", { question: PUSH, caller })).id;
  const request = { name: "ask_human", arguments: { question: PUSH }, _meta: { threadId: "thread-1" } };
  const ids = [await askAs(caller), await askAs({ ...caller, agent_id: "helper" })];
  ids.push((await client.callTool(request)).structuredContent.id);
  expect((await call("get_escalation", { id: ids[0] })).worktree).toBe(caller.cwd);
  for (const [index, id] of ids.entries()) await answer(id, `Answer ${index}`);
  expect(await a.answers()).toEqual(["Answer 0"]);
  // Codex, started in the shell of a Claude Code that is not among its ancestors.
  expect(await session("session-a", { CODEX_THREAD_ID: "thread-1" }).answers()).toEqual(["Answer 2"]);
  const claudeInsideCodex = session("session-a", {
    CODEX_THREAD_ID: "thread-1",
    CLAUDE_PID: `${process.pid}`,
  });
  expect((await claudeInsideCodex("wait", ids[1])).json).not.toHaveProperty("notice");
});

test("a repeat may add a recommendation, and allow several options", async () => {
  const { a, script } = repository();
  const options = ["--option", "Push", "--option", "Tag"];
  for (const flags of [[], ["--multi", "--recommend", "B"], []]) await a.ask(...options, ...flags);
  expect((await script.short()).stdout).toMatch(/Tag.*recommended by the asker.*one or several/s);
});

test("a repeat raises the severity, and never lowers it", async () => {
  const { a } = repository();
  for (const severity of ["info", "urgent", "blocking"]) await a.ask("--severity", severity);
  expect((await a("list")).json).toMatchObject([{ severity: "urgent" }]);
});

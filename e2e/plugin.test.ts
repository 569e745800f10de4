import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox } from "@watchbill/testkit";
import { describe, expect, test } from "vitest";

const manifest = (path) => JSON.parse(readFileSync(join(REPOSITORY, path), "utf8"));
const { hooks } = manifest("skills/.claude-plugin/hooks.json");
const QUIET = { exitCode: 0, stdout: "", stderr: "" };
const WATCHER = { CLAUDE_PID: `${process.pid}` };
const IN_SESSION = { env: { CLAUDE_CODE_SESSION_ID: "s-1" } };
const QUEUE = "data/escalations";
const TURN = `${QUEUE}/l2-last-human-turn`;

/** Runs a hook as Claude Code does, but from a folder other than the one that the event names. */
function fire(box, name, event = {}, env = {}) {
  const input = JSON.stringify({ hook_event_name: name, session_id: "s-1", cwd: box.project, ...event });
  const options = { input, env: { CLAUDE_PLUGIN_ROOT: join(REPOSITORY, "skills"), ...env }, cwd: box.home };
  return box.run("/bin/sh", ["-c", hooks[name][0].hooks[0].command], options);
}

const claim = (box, name) => box.run("lease-cli", ["lease-claim", "--name", name], { env: WATCHER });

describe.each(["SessionStart", "UserPromptSubmit", "SessionEnd"])("the %s hook", (name) => {
  test("says and writes nothing in a project with no queue, even for a watcher", async () => {
    const box = sandbox();
    await claim(box, "watcher-shop");
    const before = readdirSync(box.root, { recursive: true });
    expect(await fire(box, name, { prompt: "Hello" }, WATCHER)).toMatchObject(QUIET);
    expect(readdirSync(box.root, { recursive: true })).toEqual(before);
  });

  test("cannot block a prompt, whether its binary is missing, too old or given a bad event", async () => {
    const box = sandbox();
    expect(await fire(box, name, {}, { PATH: box.home })).toMatchObject(QUIET);
    box.write({ watchbill: "#!/bin/sh\nexit 2\n" }, box.home);
    chmodSync(join(box.home, "watchbill"), 0o755);
    expect(await fire(box, name, {}, { PATH: box.home })).toMatchObject(QUIET);
    const stderr = expect.stringContaining("cwd");
    expect(await fire(box, name, { cwd: 7 })).toMatchObject({ ...QUIET, stderr });
  });
});

describe("a starting session", () => {
  async function answered(box, question, resolution) {
    const { id } = (await box.run("escalation-queue", ["ask", question], IN_SESSION)).json;
    await box.run("escalation-queue", ["resolve", id, "--resolution", resolution]);
  }

  test("gets its own answers, once", async () => {
    const box = sandbox();
    box.repository({ "src/main.ts": "" });
    box.git(["worktree", "add", "--quiet", "../other"]);
    await answered(box, "Drop it?", "Keep it until March");
    expect(await fire(box, "SessionStart", { session_id: "s-2", cwd: box.path("../other") })).toMatchObject(
      QUIET,
    );
    expect(await fire(box, "SessionStart", { agent_id: "helper" })).toMatchObject(QUIET);
    const started = await fire(box, "SessionStart", { cwd: box.path("src") });
    expect(started.stdout).toMatch(/Drop it\?.*Keep it until March/s);
    expect(await fire(box, "SessionStart")).toMatchObject(QUIET);
  });

  test("is pointed to answers that do not fit, which stay uncollected", async () => {
    const box = sandbox();
    await answered(box, "First?", "a".repeat(6000));
    await answered(box, "Second?", "b".repeat(6000));
    const { stdout } = await fire(box, "SessionStart");
    expect(stdout).toMatch(/a{6000}\nRun `escalation-queue answers` for 1 answer /);
    expect((await box.run("escalation-queue", ["answers"], IN_SESSION)).json).toMatchObject([
      { summary: "Second?" },
    ]);
  });
});

describe("a prompt", () => {
  const submit = (box, event = {}, env = WATCHER) =>
    fire(box, "UserPromptSubmit", { prompt: "What do you need?", ...event }, env);

  test("is a human turn only in the watcher's own session, and not if it is a notification", async () => {
    const box = sandbox({ [`${QUEUE}/.keep`]: "" });
    await claim(box, "watcher-depot");
    await claim(box, "recon-watcher-shop");
    expect(await submit(box)).toMatchObject(QUIET);
    await claim(box, "watcher-shop");
    expect(await submit(box, {}, { CLAUDE_PID: `${process.ppid}` })).toMatchObject(QUIET);
    expect(await submit(box, { agent_id: "helper" })).toMatchObject(QUIET);
    expect(await submit(box, { prompt: "Note:\n<task-notification>\nexit 0" })).toMatchObject(QUIET);
    expect(
      await submit(box, { prompt: '<teammate-message teammate_id="a">Hi</teammate-message>' }),
    ).toMatchObject(QUIET);
    expect(existsSync(box.path(TURN))).toBe(false);

    expect(await submit(box)).toMatchObject(QUIET);
    expect(Date.parse(box.read(TURN).trim())).toBeGreaterThan(Date.now() - 120_000);
  });

  test("that ends an absence calls for one brief, under the project's configured id too", async () => {
    const config = "project_id: store\n";
    const box = sandbox({ "dark-factory-orchestrator.yaml": config, [TURN]: "2020-01-01T00:00:00Z\n" });
    await claim(box, "watcher-store");
    expect((await submit(box)).stdout).toMatch(/2020-01-01T00:00:00Z.*a brief is due/);
    expect(await submit(box)).toMatchObject(QUIET);
  });

  test("reaches the watched queue when the watcher has stepped into another project", async () => {
    const box = sandbox({ [`${QUEUE}/.keep`]: "", [`../depot/${QUEUE}/.keep`]: "" });
    await box.run("escalation-queue", ["ask", "Drop it?"]);
    await claim(box, "watcher-shop");
    await submit(box, { cwd: box.path("../depot") });
    expect([TURN, `../depot/${TURN}`].map((path) => existsSync(box.path(path)))).toEqual([true, false]);
  });
});

test("the plugin's MCP server lets a worker ask but not rule, and starting it writes nothing", async () => {
  const box = sandbox();
  const { command, args } = manifest("skills/.claude-plugin/plugin.json").mcpServers.escalation;
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const input = [{ method: "initialize", params: hello }, { method: "tools/list" }]
    .map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`)
    .join("");
  const { lines } = await box.run(command, args, { input });
  const listing = lines.map((line) => JSON.parse(line)).find(({ id }) => id === 1);
  const tools = listing.result.tools.map(({ name }) => name);
  expect(tools).toEqual(expect.arrayContaining(["ask_human", "wait_for_answer"]));
  expect(tools).not.toContain("resolve_issue");
  expect(existsSync(box.fleet)).toBe(false);
});

import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { hooks } from "../../../skills/.claude-plugin/hooks.json";

const SESSION = {
  CLAUDE_PLUGIN_ROOT: join(REPOSITORY, "skills"),
  CLAUDE_CODE_SESSION_ID: "s-1",
  CLAUDE_CODE_SESSION_ATTENDED: "1",
  CLAUDE_PID: `${process.pid}`,
};
const CALL = { tool_name: "Bash", tool_input: { command: "deploy --token s3cret **" } };
const NO_DECISION = { exitCode: 0, stdout: "" };

function fire(box, name, event = CALL, env = {}) {
  const input = JSON.stringify({ session_id: "s-1", cwd: box.project, ...event });
  return box.start("/bin/sh", ["-c", hooks[name][0].hooks[0].command], {
    input,
    env: { ...SESSION, ...env },
  });
}

const filesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []).map((name) => join(folder, name));

const recordsIn = (box) =>
  filesIn(join(box.fleet, "prompts")).filter((path) => /prompts\/[^/]+\/esc-ask-\d+\.json$/.test(path));

/** Starts a permission hook, and waits until its question is the `count`th that is open. */
async function prompt(box, count = 1) {
  const hook = fire(box, "PermissionRequest");
  await until(() => recordsIn(box).length === count);
  return hook;
}

test("a prompt is private, and no verb but a person's answer allows it", async () => {
  const box = sandbox({ "data/escalations/.keep": "" });
  const hook = await prompt(box);
  const [record] = recordsIn(box);
  expect(statSync(record).mode & 0o077).toBe(0);
  expect(readdirSync(box.path("data/escalations"))).toEqual([".keep"]);
  expect((await box.run("watchbill")).stdout).toContain("deploy --token s3cret **\n");

  const queue = ["--queue-dir", join(record, "..")];
  for (const [program, ...args] of [
    ["escalation-queue", "resolve", "esc-ask-1", "--resolution", "A: Allow once", ...queue],
    ["escalation-queue", "show", "esc-ask-1", ...queue],
    ["watchbill", "ask", "Mine?", ...queue],
    ["prepare-sitting", "resolve-answers", "--answer", "1=A"],
  ]) {
    const refused = await box.run(program, args);
    expect(refused.exitCode, args[0]).not.toBe(0);
    expect(refused.stdout + refused.stderr).not.toContain("s3cret");
  }
  expect(
    (await box.run("watchbill", ["answer", "1=A"], { env: { CODEX_THREAD_ID: "t" } })).exitCode,
  ).not.toBe(0);
  expect(hook.running).toBe(true);

  expect(await box.run("watchbill", ["answer", "1=A"])).toMatchObject({ exitCode: 0 });
  expect((await hook.finished).json.hookSpecificOutput.decision).toEqual({ behavior: "allow" });
});

test("an approval with a condition is asked back, since the client would get only the yes", async () => {
  const box = sandbox();
  const hook = await prompt(box);
  await box.run("watchbill");
  expect(await box.run("watchbill", ["answer", "1=A:only in staging"])).toMatchObject({
    exitCode: 3,
    json: { code: "note_not_carried" },
  });
  expect(hook.running).toBe(true);
  await box.run("watchbill", ["answer", "1=B:only in staging"]);
  expect((await hook.finished).json.hookSpecificOutput.decision.message).toContain("only in staging");
});

test("a record that is closed behind the surfaces' backs allows nothing", async () => {
  const box = sandbox();
  const hook = await prompt(box);
  const [record] = recordsIn(box);
  box.write({ [record]: { ...box.readJson(record), status: "resolved", resolution: "A: Allow once" } });
  expect(await hook.finished).toMatchObject(NO_DECISION);
});

test("the end of a call withdraws one of two identical prompts, and the end of the batch the other", async () => {
  const box = sandbox();
  const [first, second] = [await prompt(box, 1), await prompt(box, 2)];
  await fire(box, "PostToolUse", { ...CALL, tool_input: { command: "another" } }).finished;
  await fire(box, "PostToolUse").finished;
  expect(await first.finished).toMatchObject(NO_DECISION);
  expect((await box.run("watchbill", ["--json"])).json.live).toMatchObject([{ escalation_id: "esc-ask-2" }]);
  await fire(box, "PostToolBatch", {}).finished;
  expect(await second.finished).toMatchObject(NO_DECISION);
  expect(filesIn(join(box.fleet, "hooks"))).toEqual([]);
});

test("a question that is answered at the keyboard ends, although its input has gained the answers", async () => {
  const box = sandbox();
  const questions = [{ question: "Which?", options: [{ label: "This" }, { label: "That" }] }];
  const call = (input) => ({ tool_name: "AskUserQuestion", tool_input: { questions, ...input } });
  const hook = fire(box, "PermissionRequest", call());
  await until(() => recordsIn(box).length === 1);
  await fire(box, "PostToolUse", call({ answers: { "Which?": "This" } })).finished;
  expect(await hook.finished).toMatchObject(NO_DECISION);
});

test("the end of a session deletes old commands, and history keeps what was answered", async () => {
  const box = sandbox();
  const [allowed, cancelled] = [await prompt(box, 1), await prompt(box, 2)];
  const archive = join(recordsIn(box)[0], "../archive");
  await box.run("watchbill");
  await box.run("watchbill", ["answer", "1=A"]);
  await allowed.finished;
  await fire(box, "SessionEnd", {}).finished;
  await cancelled.finished;
  const withSecret = () =>
    filesIn(box.fleet).filter((path) => statSync(path).isFile() && box.read(path).includes("s3cret"));
  expect(withSecret()).not.toEqual([]);

  for (const [index, day] of readdirSync(archive).entries())
    renameSync(join(archive, day), join(archive, `2020-01-0${index + 1}`));
  await fire(box, "SessionEnd", {}).finished;
  expect(withSecret()).toEqual([]);
  for (const folder of ["collected", "keys"]) expect(filesIn(join(archive, "../.asks", folder))).toEqual([]);
  expect((await box.run("watchbill", ["history", "--json"])).json).toMatchObject([
    { resolution: "A: Allow once" },
  ]);
});

test("a hook that is killed outright leaves nothing to answer", async () => {
  const box = sandbox();
  const hook = await prompt(box);
  await box.run("watchbill");
  hook.killGroup();
  await hook.finished;
  await until(async () => (await box.run("watchbill")).stdout.includes("Nothing is waiting"));
  expect((await box.run("watchbill", ["answer", "1=A"])).exitCode).not.toBe(0);
});

test("a fault or a missing binary gives no decision, and an idle tool hook starts no Watchbill", async () => {
  const box = sandbox({ "bin/watchbill": "#!/bin/sh\necho started; exit 2\n", file: "" });
  expect(
    await fire(box, "PermissionRequest", CALL, { CLAUDE_FLEET_ROOT: box.path("file") }).finished,
  ).toMatchObject(NO_DECISION);
  expect(await fire(box, "PermissionRequest", CALL, { PATH: box.home }).finished).toMatchObject(NO_DECISION);
  await box.run("chmod", ["+x", "bin/watchbill"]);
  const broken = { CLAUDE_PLUGIN_ROOT: box.project };
  expect(await fire(box, "PostToolUse", CALL, broken).finished).toMatchObject(NO_DECISION);
  expect((await fire(box, "Stop", {}, broken).finished).exitCode).toBe(0);
});

test("a session is woken once for an answer that it then ignores", async () => {
  const box = sandbox();
  await box.run("watchbill", ["ask", "Ship it?"], { env: SESSION });
  await box.run("escalation-queue", ["resolve", "esc-ask-1", "--resolution", "Tomorrow"]);
  const woken = await fire(box, "Stop", {}).finished;
  expect(woken).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^An answer is ready for esc-ask-1/),
  });
  expect(woken.stderr).not.toContain("Tomorrow");
  expect((await fire(box, "Stop", {}).finished).exitCode).toBe(0);
});

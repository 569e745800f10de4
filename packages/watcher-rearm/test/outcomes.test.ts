import { existsSync, readdirSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { EXCLUDE_FILE, lastLine, project, QUEUE } from "./support.ts";

test("a fire prints the whole record, with defaults, and ends on its marker", async () => {
  const box = project();
  const watcher = await box.arm(["--queue-dir", QUEUE, "--level", "2"]);
  box.file("esc-7-1", { level: 2, summary: "Какой \x1b[2J?", ours: { kept: true } });
  const fired = await watcher.finished;
  expect(fired.exitCode).toBe(0);
  expect(fired.json).toMatchObject({ id: "esc-7-1", status: "pending", members: [], ours: { kept: true } });
  expect(fired.lines).toContain('  "summary": "Какой \\u001b[2J?",');
  expect(fired.stderr.split("\n")[0]).toBe(
    `watcher-rearm.sh: level=2 exclude-file=${box.path(EXCLUDE_FILE)}-l2`,
  );
  expect(lastLine(fired)).toBe("WATCHER_REARM_OUTCOME: FIRED exit=0");
  expect(box.read(`${EXCLUDE_FILE}-l2`)).toBe("");
});

test("other events do not put off the ceiling", async () => {
  const box = project();
  const noise = setInterval(() => box.file("esc-7-1", { level: 1 }), 20);
  const ended = await box.run("watcher-rearm", ["--level", "2", "--timeout", "0.3"]);
  clearInterval(noise);
  expect(ended).toMatchObject({ exitCode: 124, stdout: "" });
  expect(lastLine(ended)).toBe("WATCHER_REARM_OUTCOME: CEILING exit=124");
});

test.each([
  ["SIGTERM", "KILLED", 143],
  ["SIGINT", "ERROR", 130],
])("%s never looks like a fire", async (signal, outcome, exitCode) => {
  const watcher = await project().arm();
  watcher.kill(signal);
  const ended = await watcher.finished;
  expect(ended).toMatchObject({ exitCode, stdout: "" });
  expect(lastLine(ended)).toBe(`WATCHER_REARM_OUTCOME: ${outcome} exit=${exitCode}`);
});

test.runIf(existsSync("/dev/full"))("a record that cannot be printed is an error", async () => {
  const box = project();
  box.file("esc-7-1");
  const ended = await box.run("sh", ["-c", "exec watcher-rearm >/dev/full"]);
  expect(lastLine(ended)).toBe("WATCHER_REARM_OUTCOME: ERROR exit=1");
});

test.each([
  [["--queue-dir", "typo"], "--queue-dir is not a folder"],
  [["--level", "two"], "Expected a whole number"],
  [["--timeout", "-1"], "Expected a number of seconds"],
  [["--ntfy-url", "my-topic"], "--ntfy-url is not an ntfy topic"],
  [["--lease", "watcher-shop"], "CLAUDE_PID"],
])("%j exits 2 with no marker, and creates nothing", async (args, message) => {
  const box = sandbox();
  const ended = await box.run("watcher-rearm", args);
  expect(ended).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(ended.stderr).not.toContain("WATCHER_REARM");
  expect(readdirSync(box.project)).toEqual([]);
  expect(existsSync(box.fleet)).toBe(false);
});

test("--check says what it would watch, and creates nothing", async () => {
  const box = project();
  expect(await box.run("watcher-rearm", ["--check"])).toMatchObject({
    exitCode: 0,
    stderr: "",
    lines: [
      `watcher-rearm.sh: would watch queue-dir=${box.path(QUEUE)} level=<all> timeout=540 ` +
        `exclude-file=${box.path(EXCLUDE_FILE)}`,
    ],
  });
  expect(readdirSync(box.path(QUEUE))).toEqual([]);
});

test("--quiet leaves stderr empty when all is well", async () => {
  expect(await project().scan(["--quiet"])).toMatchObject({ exitCode: 124, stderr: "" });
});

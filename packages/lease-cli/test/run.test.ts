import { existsSync } from "node:fs";
import { FileLeases } from "@watchbill/storage/files/leases";
import { needs, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { readLease } from "../src/index.ts";
import { leases } from "./helpers.ts";

const script = (text: string, ...flags: string[]) => [
  "lease-run",
  "--name",
  "w",
  ...flags,
  "--",
  "sh",
  "-c",
  text,
];
const BLOCK = "echo ready $$; exec sleep 600";

test("the command finds its own pid in the lease, and its streams and exit code pass through", async () => {
  const { box, file } = leases();
  const result = await box.run("lease-cli", script(`cat ${file()} >seen; echo $$; cat; exit 7`), {
    input: "in",
  });
  expect(result).toMatchObject({ exitCode: 7, lines: [`${box.readJson("seen").pid}`, "in"], stderr: "" });
  expect(existsSync(file())).toBe(false);
});

test("lease verbs inside act as the holder, through nested runs, but a second copy does not", async () => {
  const { box } = leases();
  box.write({
    "inner.sh": `
      lease-cli lease-heartbeat --name w; lease-cli lease-heartbeat --name inner
      lease-cli lease-claim --name w | head -n 1
      lease-cli lease-run --name w -- echo twice; echo $?
      lease-cli lease-release --name w`,
  });
  const result = await box.run("lease-cli", script("lease-cli lease-run --name inner sh inner.sh"), {
    env: { CLAUDE_PID: "1" },
  });
  expect(result.lines).toEqual([
    "result=applied",
    "result=applied",
    "decision=acquired",
    "75",
    "result=applied",
  ]);
  expect(result.exitCode).toBe(0);
});

test("the command does not start if the lease is held, or cannot be written", async () => {
  const { box, plant } = leases();
  plant({}, 10);
  box.write({ "a-file": "" });
  const held = await box.run("lease-cli", script("echo ran"));
  expect(held).toMatchObject({
    exitCode: 75,
    stdout: "",
    stderr: expect.stringMatching(/^lease held by old/),
  });
  const broken = await box.run("lease-cli", script("echo ran"), { env: { CLAUDE_FLEET_ROOT: "a-file" } });
  expect(broken).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("did not start") });
});

test("a missing program exits 127 and leaves no lease", async () => {
  const { box, file } = leases();
  expect((await box.run("lease-cli", ["lease-run", "--name", "w", "--", "./nothing"])).exitCode).toBe(127);
  expect(existsSync(file())).toBe(false);
});

test("the lease is renewed, a signal reaches the command, and the lease is released", async () => {
  const { box, file, age, ageOf } = leases();
  const run = box.start("lease-cli", script(BLOCK, "--renew-every", "0.05s"));
  await run.printed(/ready/);
  age(500);
  await until(() => ageOf() < 400);
  run.kill("SIGTERM");
  expect(await run.finished).toMatchObject({ exitCode: 143, signal: null });
  expect(existsSync(file())).toBe(false);
});

test.for(["INT", "TERM", "HUP"])(
  "%s reaches the command once, sent to the group or the wrapper",
  async (name) => {
    // The kernel merges two signals that come close together, so the command may well miss a second one.
    // The wrapper reports each that it sends.
    const { box } = leases();
    box.write({
      "spy.cjs": `
      const { prototype } = require("node:child_process").ChildProcess, { kill } = prototype;
      prototype.kill = function (signal) { console.log("passed on", signal); return kill.call(this, signal); };`,
    });
    const counting = `trap 'echo caught $((n += 1))' ${name}; echo ready; while :; do sleep 0.05; done`;
    const run = box.start("lease-cli", script(counting), { env: { NODE_OPTIONS: "--require ./spy.cjs" } });
    await run.printed(/ready/);
    run.kill(`SIG${name}`);
    await run.printed(/caught 1/);
    run.killGroup(`SIG${name}`);
    await run.printed(/caught 2/);
    run.kill("SIGALRM");
    const { lines } = await run.finished;
    expect(lines.filter((line) => line.startsWith("passed"))).toEqual([
      `passed on SIG${name}`,
      "passed on SIGALRM",
    ]);
  },
);

needs("setsid", "a command that has left the process group", () => {
  test("still gets an interrupt that was sent to the group", async () => {
    const run = leases().box.start("lease-cli", script("exec setsid sh -c 'echo ready; exec cat'"));
    await run.printed(/ready/);
    run.killGroup("SIGINT");
    expect((await run.finished).exitCode).toBe(130);
  });
});

test("a command whose lease goes to someone else is stopped", async () => {
  const { box, file, plant } = leases();
  const run = box.start("lease-cli", script(BLOCK, "--renew-every", "0.05s"));
  await run.printed(/ready/);
  plant({ session_slug: "successor" });
  expect(await run.finished).toMatchObject({ exitCode: 75, stderr: expect.stringContaining("successor") });
  expect(box.readJson(file()).session_slug).toBe("successor");
});

needs("flock", "with /proc and flock(1)", () => {
  test("a command that outlives its wrapper keeps the lease, and its end frees it at once", async () => {
    const { box, age } = leases();
    const run = box.start("lease-cli", script(BLOCK));
    const [, pid] = await run.printed(/ready (\d+)\n/);
    run.kill("SIGKILL");
    await until(() => run.process.signalCode);
    age(10_000);
    expect(await box.run("lease-cli", script("echo ran"))).toMatchObject({ exitCode: 75, stdout: "" });
    age(0);
    process.kill(Number(pid), "SIGKILL");
    await until(async () => (await readLease(new FileLeases(box.fleet), "w"))?.liveness === "dead");
    expect(await box.run("lease-cli", script("echo ran"))).toMatchObject({ exitCode: 0, stdout: "ran\n" });
  });
});

test("of 8 runs started together, one runs", async () => {
  const { box } = leases();
  const runs = Array.from({ length: 8 }, () => box.start("lease-cli", script(BLOCK)));
  const ends = await Promise.all(
    runs.map((run) =>
      run.printed(/ready \d/).then(
        () => "ran",
        async () => (await run.finished).exitCode,
      ),
    ),
  );
  expect(ends.sort()).toEqual([75, 75, 75, 75, 75, 75, 75, "ran"]);
});

needs("bash", "with bash", () => {
  test("variables whose names a shell would drop reach the command", async () => {
    const env = { "app.mode": "a b", "BASH_FUNC_greet%%": "() { echo hi; }" };
    const { lines } = await leases().box.run("lease-cli", ["lease-run", "--name", "w", "env"], { env });
    expect(lines).toEqual(expect.arrayContaining(Object.entries(env).map((pair) => pair.join("="))));
  });
});

const STEPS = {
  "a plain step": `sh -c '${BLOCK}'`,
  "a step with an empty environment": `env -i /bin/sh -c '${BLOCK}'`,
  "a step that has closed its descriptors": `bash -c 'exec 19<&-; ${BLOCK}'`,
};

needs(["flock", "bash"], "a step that outlives the command", () => {
  test.for([
    ["a plain step", "SIGTERM"],
    ["a step with an empty environment", "SIGTERM"],
    ["a step that has closed its descriptors", "SIGTERM"],
    ["a step with an empty environment", "SIGKILL"],
  ])("%s keeps a second run out after %s", async ([step, signal]) => {
    const { box, file, age, ageOf } = leases();
    const run = box.start("lease-cli", script(`${STEPS[step]}; echo next`, "--renew-every", "0.05s"));
    const [, pid] = await run.printed(/ready (\d+)\n/);
    if (signal === "SIGKILL") process.kill(box.readJson(file()).runner_pid, signal);
    process.kill(box.readJson(file())[signal === "SIGKILL" ? "pid" : "runner_pid"], signal);
    await until(() => run.process.exitCode ?? run.process.signalCode);
    age(10_000);
    expect(await box.run("lease-cli", script("echo ran"))).toMatchObject({ exitCode: 75, stdout: "" });
    if (signal === "SIGTERM") await until(() => ageOf() < 400);
    process.kill(Number(pid), "SIGKILL");
    await until(async () => (await box.run("lease-cli", script("echo ran"))).stdout === "ran\n");
  });
});

needs("nohup", "under nohup", () => {
  test("a hang-up ends neither the wrapper nor the command", async () => {
    const run = leases().box.start("nohup", ["lease-cli", ...script("echo ready; read line; echo $line")]);
    await run.printed(/ready/);
    run.kill("SIGHUP");
    run.killGroup("SIGHUP");
    run.process.stdin.end("lived\n");
    expect(await run.finished).toMatchObject({ exitCode: 0, lines: ["ready", "lived"] });
  });
});

test("the command inherits the caller's descriptors, and is given the token", async () => {
  const { box, file } = leases();
  const command = `cat ${file()} >&3; echo $WATCHBILL_LEASE_TOKEN >&7; env | grep -c INHERITED`;
  const result = await box.run("sh", ["-c", 'lease-cli "$@" 3>seen 7>&1', "sh", ...script(command)]);
  expect(result).toMatchObject({ stderr: "", lines: [`${box.readJson("seen").token}`, "0"] });
});

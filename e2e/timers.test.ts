import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BIN_DIR, needs, REPOSITORY, sandbox, until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import { expect, test } from "vitest";

const TIMERS = join(REPOSITORY, "examples/timers");
const SETUP = join(TIMERS, "setup.sh");
const read = (path) => readFileSync(join(TIMERS, path), "utf8");

/** Each scheduler's command for a job, as the line of shell that it amounts to. */
const SCHEDULERS = {
  systemd: (job) =>
    read(`systemd/watchbill-${job === "watch" ? "watch@" : job}.service`)
      .match(/^ExecStart=(.*)/m)[1]
      .replace("%h", "$HOME")
      .replace("%f", '"$HOME/code/shop"'),
  cron: (job) => read("crontab").match(new RegExp(`^(?:[\\d*/]+ ){5}(.* ${job}\\b.*)`, "m"))[1],
  launchd: (job) => read(`launchd/watchbill.${job}.plist`).match(/CDATA\[(.*)]]/)[1],
};

/** No scheduler knows the fleet root, and this PATH has not even Node. */
const bare = (box) => ({ cwd: box.home, env: { PATH: "/nowhere", CLAUDE_FLEET_ROOT: undefined } });

test.each(Object.keys(SCHEDULERS))("the jobs of %s work with no PATH and no terminal", async (scheduler) => {
  const box = sandbox();
  const start = (job) =>
    box.start("/bin/sh", ["-c", SCHEDULERS[scheduler](job)], { ...bare(box), input: "" });
  const ntfy = await ntfyStandIn();
  const project = join(box.home, "code/shop");
  mkdirSync(project, { recursive: true });
  await box.run("escalation-queue", ["ask", "Drop the importer?"], { cwd: project });
  // Only a question that has waited for hours is forgotten.
  const asked = join(box.fleet, "queues", readdirSync(join(box.fleet, "queues"))[0], "esc-ask-1.json");
  box.write({ [asked]: { ...box.readJson(asked), timestamp: new Date(Date.now() - 5 * 3_600_000) } });
  box.write({ "watchbill.json": { ntfy_url: ntfy.url } }, box.fleet);
  expect(await box.run(SETUP)).toMatchObject({ exitCode: 0, stderr: "" });
  box.write({ ".config/watchbill/env": "\ufeffNTFY_TOKEN=tk_trial\r\nWATCH_LOOP_SLICE=20\r\n" }, box.home);

  expect(await start("forgotten").finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(ntfy.pushes).toMatchObject([
    { message: expect.stringContaining("Drop the importer?"), headers: { authorization: "Bearer tk_trial" } },
  ]);

  expect(await start("return-brief").finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect(box.read(box.fleet, "sitting/return-brief.md")).toContain("Drop the importer?");
  expect(readdirSync(join(box.fleet, "queues"))).toHaveLength(1);

  start("watch");
  const decisions = async () => (await box.run("decision-registry", ["list-decisions"])).json;
  await until(() =>
    readdirSync(box.fleet, { recursive: true }).some((path) => /^decisions.*json$/.test(path)),
  );
  expect(await decisions()).toMatchObject([{ text: "Drop the importer?" }]);
});

test("the set-up keeps awkward paths, and sees through a link that lasts one shell", async () => {
  const box = sandbox();
  const link = box.path("per-shell");
  symlinkSync(BIN_DIR, link);
  const CLAUDE_FLEET_ROOT = box.path("it's a $fleet \\ `root`");
  await box.run(SETUP, [], { env: { CLAUDE_FLEET_ROOT, PATH: box.env.PATH.replace(BIN_DIR, link) } });
  rmSync(link);
  const where = await box.run(".config/watchbill/run", ["escalation-queue", "where"], bare(box));
  expect(where.stdout).toContain(`queue_dir=${CLAUDE_FLEET_ROOT}/queues/`);
});

test("the set-up names a missing binary, and writes nothing", async () => {
  const box = sandbox();
  mkdirSync(box.path("bin"));
  symlinkSync(process.execPath, box.path("bin/node"));
  symlinkSync("/usr/bin/dirname", box.path("bin/dirname"));
  const refused = await box.run(SETUP, [], { env: { PATH: box.path("bin") } });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("decision-registry is not") });
  expect(readdirSync(box.home)).toEqual([]);
});

needs("systemd-analyze", "systemd", () => {
  test("finds nothing wrong with the units", async () => {
    const box = sandbox();
    await box.run(SETUP);
    const units = readdirSync(join(TIMERS, "systemd")).map((unit) =>
      join(TIMERS, "systemd", unit.replace("@", "@home-you-my\\x20shop")),
    );
    const env = { XDG_RUNTIME_DIR: box.root };
    const verified = await box.run("systemd-analyze", ["--user", "verify", "--man=no", ...units], { env });
    expect(verified).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  });
});

needs("shellcheck", "the scripts for timers and CI", () => {
  test("pass shellcheck", async () => {
    const checked = await sandbox().run("shellcheck", [SETUP, join(REPOSITORY, ".ci/run")]);
    expect(checked).toMatchObject({ exitCode: 0, stdout: "" });
  });
});

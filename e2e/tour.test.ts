import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BIN_DIR, REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";

/** `npm start`, in a checkout whose build step does nothing, since this one is built already. */
function npmStart(box, args = [], env = {}) {
  const checkout = join(box.root, "a checkout");
  box.write({ "scripts/with-pnpm.sh": "#!/bin/sh\n" }, checkout);
  chmodSync(join(checkout, "scripts/with-pnpm.sh"), 0o755);
  for (const path of ["scripts/start.sh", "examples"]) {
    cpSync(join(REPOSITORY, path), join(checkout, path), { recursive: true });
  }
  symlinkSync(BIN_DIR, join(checkout, ".bin"));
  const TMPDIR = join(box.root, "tmp");
  mkdirSync(TMPDIR);
  const PATH = box.env.PATH?.replace(`${BIN_DIR}:`, "");
  return box.start("scripts/start.sh", args, {
    cwd: checkout,
    env: { PATH, TMPDIR, INIT_CWD: box.root, ...env },
  });
}

function expectNothingLeft(box) {
  expect(readdirSync(box.root)).not.toContain("fleet");
  expect([box.home, box.project, join(box.root, "tmp")].flatMap((folder) => readdirSync(folder))).toEqual([]);
}

test("the tour takes a question to a person and the answer back, and touches nothing real", async () => {
  const box = sandbox();
  const tour = await npmStart(box, [], { PROJECT_ROOT: box.project }).finished;
  expect([tour.exitCode, tour.stderr]).toEqual([0, ""]);
  expect(tour.stdout).toMatch(
    /parked esc-.*standing down.*# Sitting brief.*"state":"answered".*"resolution":".*Port it first/s,
  );
  expect(tour.stdout).not.toMatch(/^(error:|[[{])/m);
  expectNothingLeft(box);
});

test("an interrupted tour cleans up too", async () => {
  const box = sandbox();
  const tour = npmStart(box);
  await tour.printed(/3\. The loop wakes/);
  tour.killGroup("SIGINT");
  expect((await tour.finished).exitCode).toBe(130);
  expectNothingLeft(box);
});

test("a relative project root starts from where npm was run", async () => {
  const box = sandbox({ "data/escalations/.keep": "" });
  const [, queue] = await npmStart(box, ["shop"]).printed(/watching (.*)\n/);
  expect(queue).toBe(box.path("data/escalations"));
});

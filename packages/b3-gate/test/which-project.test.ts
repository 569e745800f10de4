import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, STATE } from "./project.ts";

const REFUSED = { exitCode: 2, stdout: "", stderr: expect.stringContaining("--project-root") };
const VERBS = ["check", "record-launch", "charge"];

test("from the project, a task in a clone has the project's main, launches and cap", async () => {
  const { box, proposal, gate } = project();
  box.git(["clone", "--quiet", ".", "../clone"]);
  box.commit({ "src/cart.ts": "new\n" });
  box.write({ "../p.json": proposal });
  const task = ["--worktree", "../clone", "--proposal", "../p.json"];
  expect((await gate("record-launch", task)).json.recorded).toBe(true);
  await gate("charge");
  expect((await gate("check", task)).json).toMatchObject({
    verdict: "drift",
    cap_remaining: 5,
    already_attempted: true,
  });
  expect(existsSync(box.path("../clone", STATE))).toBe(false);
});

test("a main_sha that only the clone has does not hide the project's main", async () => {
  const { box, propose, check } = project();
  box.git(["clone", "--quiet", ".", "../clone"]);
  const sha = box.commit({ "notes.md": "the task's\n" }, "../clone");
  propose({ head_sha: sha, main_sha: sha });
  box.commit({ "src/cart.ts": "new\n" });
  expect((await check(["--worktree", "../clone", "--project-root", "."])).verdict).toBe("drift");
});

test.each([
  ["a path", () => "."],
  ["a git folder", () => ".git"],
  ["a file URL", (box) => `file://${box.project}`],
])("a clone made from %s is no project unless it is named", async (_name, source) => {
  const { box, gate } = project();
  box.git(["clone", "--quiet", source(box), "../clone"]);
  expect(await gate("charge", [], { cwd: "../clone/src" })).toMatchObject(REFUSED);
  expect(await gate("check", ["--worktree", "../clone"], { cwd: box.home })).toMatchObject(REFUSED);
  const named = await gate("charge", [], { cwd: "../clone", env: { PROJECT_ROOT: box.project } });
  expect([named.json.charged, box.readJson(STATE).charges.length]).toEqual([true, 1]);
});

test("a clone of a bare repository is a project, and another project's worktree is refused", async () => {
  const { box, worktree, gate } = project();
  box.git(["clone", "--quiet", "--bare", ".", "../hub.git"]);
  box.git(["clone", "--quiet", "../hub.git", "../other"]);
  expect((await gate("charge", [], { cwd: "../other" })).json.charged).toBe(true);
  for (const verb of VERBS) {
    expect(await gate(verb, ["--worktree", worktree], { cwd: "../other" }), verb).toMatchObject(REFUSED);
  }
});

test("outside any repository a linked worktree names the project, and nothing else is guessed", async () => {
  const { box, worktree, gate, check } = project();
  const outside = { cwd: box.home };
  for (const verb of ["record-launch", "charge"]) {
    expect(await gate(verb, [], outside), verb).toMatchObject(REFUSED);
    await gate(verb, ["--worktree", worktree], outside);
  }
  expect(await check([], outside)).toMatchObject({
    verdict: "fresh",
    cap_remaining: 5,
    already_attempted: true,
  });
});

import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { CONFIG, project, STATE } from "./project.ts";

const ruling = (verdict, reason) => ({ verdict, reason: expect.stringContaining(reason) });

test("passes an untouched proposal beside a writer's open transaction, and writes nothing", async () => {
  const { box, worktree, proposal, store, gate } = project();
  box.commit({ "notes.md": "elsewhere\n" });
  box.write({ "scratch.txt": "untracked" }, worktree);
  store.connection.exec("BEGIN IMMEDIATE; DELETE FROM tasks");
  const { exitCode, lines, json } = await gate("check", ["--worktree", ".", "--category", "task_failure"], {
    cwd: worktree,
    env: { GIT_DIR: box.path(".git") },
  });
  expect([exitCode, lines.length]).toEqual([0, 1]);
  expect(json).toEqual({
    verdict: "fresh",
    reason: expect.any(String),
    head_sha: proposal.head_sha,
    main_sha: proposal.main_sha,
    investigated_at: proposal.investigated_at,
    age_seconds: 3600,
    age_state: "parsed",
    cap_remaining: 6,
    already_attempted: false,
  });
  expect(existsSync(box.path("data"))).toBe(false);
});

test("says why there is no proposal", async () => {
  const { box, store, check } = project();
  store.put([
    { id: 42, tag: "next" },
    { id: 7, metadata: "{broken" },
  ]);
  const wrongTag = await check(["--tag", "mastr"]);
  expect(wrongTag).toMatchObject({
    ...ruling("abort", "no proposal to gate"),
    head_sha: null,
    age_state: "absent",
  });
  expect(wrongTag.reason).toMatch(/"mastr".*"master", "next"/);
  expect(await check(["--task-id", "7"])).toMatchObject(ruling("abort", "metadata is not valid JSON"));
  expect(await check(["--task-id", "4.2"])).toMatchObject(ruling("abort", "no proposal to gate"));
  rmSync(box.path(".taskmaster"), { recursive: true });
  expect(await check()).toMatchObject(ruling("abort", "--proposal"));
  box.write({ ".taskmaster/tasks/tasks.db": "" });
  expect(await check()).toMatchObject(ruling("abort", "empty_stub"));
});

test("a project with only git anchors a proposal and passes it in a file or on stdin", async () => {
  const { box, worktree } = project();
  rmSync(box.path(".taskmaster"), { recursive: true });
  box.git(["branch", "--move", "main", "master"]);
  const anchor = (await box.run("b3-gate", ["anchor", "--worktree", worktree])).json;
  const text = JSON.stringify({ ...anchor, risk_label: "low" }, null, 2);
  box.write({ "proposal.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  const task = ["--task-id", "fix-login", "--worktree", worktree, "--proposal"];
  expect((await box.run("b3-gate", ["record-launch", ...task, "proposal.json"])).json.recorded).toBe(true);
  expect((await box.run("b3-gate", ["check", ...task, "-"], { input: text })).json).toMatchObject({
    verdict: "fresh",
    already_attempted: true,
  });
  expect((await box.run("b3-gate", ["check", ...task, "-"], { input: "{" })).json).toMatchObject(
    ruling("abort", "not valid JSON"),
  );
});

test("a proposal from a file is still bound by its task's description", async () => {
  const { proposal, propose, check } = project();
  propose({}, { description: "HOLD for\nhuman" });
  expect(await check(["--proposal", "-"], { input: JSON.stringify(proposal) })).toMatchObject(
    ruling("abort", "hold for human"),
  );
});

test("reads the project's config however it was saved, and trusts nothing from a broken one", async () => {
  const { box, worktree, gate, check } = project();
  box.git(["branch", "trunk"]);
  box.commit({ "src/cart.ts": "changed on a branch that is not the main one\n" });
  box.write({ [CONFIG]: "\ufeffgit:\r\n  main_branch: trunk\r\nunblock_auto:\r\n  b3_merge_cap_per_24h: 2" });
  expect(await check()).toMatchObject({ verdict: "fresh", cap_remaining: 2 });
  box.write({ "broken.yaml": "git:\n  main_branch: trunk\nunblock_auto:\n  b3_merge_cap_per_24h: many\n" });
  const { json, stderr } = await gate("check", ["--worktree", worktree, "--config", "broken.yaml"]);
  expect(json).toMatchObject({ ...ruling("abort", "broken.yaml, line 4"), cap_remaining: 0 });
  expect(stderr).toContain("line 4");
});

test("a time from the future aborts, and corrupt state leaves no slots", async () => {
  const { box, propose, check } = project();
  box.write({ [STATE]: { charges: null } });
  expect(await check()).toMatchObject({ verdict: "fresh", cap_remaining: 0, already_attempted: false });
  propose({ investigated_at: "2026-03-01T10:05:01Z" });
  expect(await check()).toMatchObject(ruling("abort", "age_state"));
});

import { chmodSync, existsSync, rmSync } from "node:fs";
import { until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { CONFIG, NOW, project, STATE } from "./project.ts";

const HANG = 'touch "$HOME/hanging"; while [ -e "$HOME/hanging" ]; do sleep 0.05; done';

/** A launched proposal whose fix is committed in its worktree. */
async function launched(changes = {}) {
  const repo = project();
  const { box, worktree, gate, propose } = repo;
  propose(changes);
  await gate("record-launch");
  const fix = box.commit({ "src/cart.ts": "fixed\n" }, worktree);
  const args = (verify) => ["--worktree", worktree, "--verify", verify];
  const main = () => box.git(["rev-parse", "main"]);
  const land = (verify = "grep -q fixed src/cart.ts") => gate("land", args(verify));
  const traces = () => ({
    charges: box.readJson(STATE).charges.length,
    worktrees: box.git(["worktree", "list"]).split("\n").length,
  });
  return {
    ...repo,
    fix,
    main,
    land,
    traces,
    hook(script) {
      box.write({ ".git/hooks/reference-transaction": `#!/bin/sh\n${script}\n` });
      chmodSync(box.path(".git/hooks/reference-transaction"), 0o755);
    },
    async refuses(reason, verify = undefined) {
      const before = main();
      const { exitCode, json } = await land(verify);
      expect(json).toEqual({ landed: false, reason: expect.stringMatching(reason) });
      expect([exitCode, main(), traces()]).toEqual([1, before, { charges: 0, worktrees: 2 }]);
    },
    async killWhenHanging(verify) {
      const child = box.start("b3-gate", ["land", "--task-id", "42", "--now", NOW, ...args(verify)]);
      await until(() => existsSync(`${box.home}/hanging`));
      child.kill("SIGKILL");
      await child.finished;
      rmSync(box.path(".git/hooks"), { recursive: true, force: true });
      rmSync(`${box.home}/hanging`);
      await until(() => !existsSync(box.path(".git/refs/heads/main.lock")));
    },
  };
}

test("a fix lands by fast-forward, once, and does not come back after a rewind", async () => {
  const { box, fix, proposal, land, main, traces } = await launched();
  expect(await land()).toMatchObject({ exitCode: 0, stdout: `{"landed":true,"sha":"${fix}"}\n` });
  expect([main(), box.read("src/cart.ts"), box.git(["status", "--porcelain", "-uno"])]).toEqual([
    fix,
    "fixed\n",
    "",
  ]);
  expect((await land("false")).json).toEqual({ landed: true, sha: fix });
  box.git(["reset", "--hard", proposal.main_sha]);
  expect((await land()).json.reason).toContain("landed once");
  expect(traces()).toEqual({ charges: 1, worktrees: 2 });
});

test("a main that moved elsewhere is merged, and the merged result is what is verified", async () => {
  const { box, fix, land, main, refuses } = await launched({ files_referenced: ["src/*.ts"] });
  box.write({ "notes.md": "newer\n" });
  box.git(["commit", "-qam", "Elsewhere"]);
  const tip = main();
  await refuses(/verify failed.*exit code 3\nnewer/, "cat notes.md; touch litter; exit 3");
  expect((await land()).json).toEqual({ landed: true, sha: main() });
  expect([box.git(["log", "-1", "--format=%P"]), existsSync(box.path("litter"))]).toEqual([
    `${tip} ${fix}`,
    false,
  ]);
});

test("a worktree may be a clone, with work from before the anchor", async () => {
  const { box, proposal, propose, gate } = project();
  const clone = box.path("../clone");
  box.git(["clone", "--quiet", ".", clone]);
  box.git(["checkout", "--quiet", "-b", "task"], clone);
  propose({ head_sha: box.commit({ "feature.ts": "" }, clone), files_referenced: ["src/cart.ts:12"] });
  await gate("record-launch");
  const fix = box.commit({ "src/cart.ts": "fixed\n" }, clone);
  expect(fix).not.toBe(proposal.head_sha);
  expect((await gate("land", ["--worktree", clone, "--verify", "test -e feature.ts"])).json).toEqual({
    landed: true,
    sha: fix,
  });
});

const onMain = (box, files) => {
  box.write(files);
  box.git(["commit", "-qam", "Meanwhile"]);
};

test.each([
  ["no launch is recorded", ({ propose }) => propose({ investigated_at: "2026-03-01T09:30:00Z" })],
  ["stop instruction", ({ propose }) => propose({ proposal_text: "Don't merge" })],
  ["outside the footprint.*cart", ({ propose }) => propose({ files_referenced: [] })],
  [
    "outside the footprint.*cart",
    ({ propose }) => propose({ files_referenced: ["cart.ts", "the cart", "/etc"] }),
  ],
  [
    "outside the footprint.*secret",
    ({ box, worktree }) => {
      box.commit({ secret: "" }, worktree);
      box.git(["revert", "--no-edit", "HEAD"], worktree);
    },
  ],
  [
    "outside the footprint.*notes",
    ({ box, worktree }) => {
      onMain(box, { "notes.md": "newer\n" });
      box.git(["merge", "-s", "ours", "--no-edit", "main"], worktree);
    },
  ],
  ["^drift", ({ box }) => onMain(box, { "src/cart.ts": "other\n" })],
  ["no commit since", ({ box, worktree }) => box.git(["reset", "--hard", "HEAD~"], worktree)],
  ["worktree has uncommitted", ({ box, worktree }) => box.write({ "src/cart.ts": "more\n" }, worktree)],
  ["stash the work", ({ box }) => box.write({ "notes.md": "mine\n" })],
  ["cap exceeded", ({ box }) => box.write({ [CONFIG]: { unblock_auto: { b3_merge_cap_per_24h: 0 } } })],
  ["guarded", ({ hook }) => hook("echo guarded >&2; exit 1")],
])("a refusal leaves main and the cap alone: %s", async (reason, arrange) => {
  const repo = await launched();
  arrange(repo);
  await repo.refuses(new RegExp(reason));
});

test("a commit to main during the verification is kept, and the next run lands on it", async () => {
  const { box, land, traces } = await launched();
  const { json } = await land(`git -C '${box.project}' commit -q --allow-empty -m Meanwhile`);
  expect([json.reason, traces().charges]).toEqual([expect.stringContaining("main moved"), 0]);
  expect((await land()).json.landed).toBe(true);
  expect(box.git(["log", "--format=%s"])).toContain("Meanwhile");
});

test.each(["verifying", "prepared", "committed"])(
  "a run killed when %s is finished by the next",
  async (state) => {
    const { box, fix, hook, killWhenHanging, land, traces } = await launched();
    hook(`if [ "$1" = ${state} ]; then ${HANG}; fi`);
    await killWhenHanging(state === "verifying" ? HANG : "true");
    expect((await land()).json).toEqual({ landed: true, sha: fix });
    expect([box.read("src/cart.ts"), traces()]).toEqual(["fixed\n", { charges: 1, worktrees: 2 }]);
  },
);

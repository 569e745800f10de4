import { chmodSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { planMove } from "../src/plan.ts";
import { BYPASS, CONFIG, error, redMain } from "./red-main.ts";

function planner() {
  const setup = redMain();
  const { box, good, bad } = setup;
  const request = {
    projectRoot: box.project,
    viewpoints: [box.project],
    commonDir: box.path(".git"),
    targetSha: good,
    expectedMain: bad,
  };
  return { ...setup, plan: (changes = {}) => planMove({ ...request, ...changes }) };
}

test("a refusal is one line of JSON, exits 1 and runs no command", async () => {
  const { box, bad, recover, main, log } = redMain(BYPASS);
  box.write({ "notes.md": "my edit\n" });
  const { exitCode, json } = await recover();
  expect(json).toMatchObject(error(/uncommitted changes.*notes\.md/));
  expect([exitCode, main(), log(), box.read("notes.md")]).toEqual([1, bad, [], "my edit\n"]);
  expect(await box.run("recover-main", ["--target-sha", bad])).toMatchObject({ exitCode: 2, stdout: "" });
});

test("refuses commits that are mistyped, named or out of main's history", async () => {
  const { box, good, bad, plan } = planner();
  box.git(["branch", "beef"]);
  await expect(plan({ targetSha: "0123abc" })).rejects.toThrow(/--target-sha 0123abc is not a commit/);
  await expect(plan({ targetSha: "--all" })).rejects.toThrow(/not a commit/);
  await expect(plan({ expectedMain: "main" })).rejects.toThrow(/in hex/);
  await expect(plan({ expectedMain: "beef" })).rejects.toThrow(/not a commit/);
  await expect(plan({ targetSha: bad, expectedMain: good })).rejects.toThrow(/--allow-non-ancestor/);
  await expect(plan({ mainBranch: "trunk" })).rejects.toThrow(/refs\/heads\/trunk does not exist/);
});

test("reads a config however it was saved, and names what is wrong with a broken one", async () => {
  const { box, plan } = planner();
  box.git(["branch", "trunk"]);
  box.write({
    [CONFIG]: "\ufeffgit:\r\n  main_branch: trunk\r\n  main_gate_mark_command: |\r\n    touch m\r\n",
  });
  expect(await plan()).toMatchObject({ move: { ref: "refs/heads/trunk" }, guard: { engage: "touch m" } });
  box.write({ [CONFIG]: "git:\n  main_branch: main\n\tmain_gate_mark_command: x\n" });
  await expect(plan()).rejects.toThrow(/line \d/);
  box.write({ [CONFIG]: { git: { main_gate_bypass_command: "true" } } });
  await expect(plan()).rejects.toThrow(/no main_gate_bypass_clear_command/);
  await expect(plan({ config: box.path("typo.yaml") })).rejects.toThrow(/does not exist/);
});

test.each([
  [
    "an ignored file",
    (box) => box.write({ "docs/old.md": "", ".git/info/exclude": "docs" }),
    /docs\/old\.md$/,
  ],
  ["a file where a folder goes", (box) => box.write({ docs: "" }), /overwritten.*docs$/],
  ["a link where a folder goes", (box) => symlinkSync(box.home, box.path("docs")), /overwritten.*docs$/],
  ["a folder where a file goes", (box) => box.write({ "docs/old.md/mine": "" }), /old\.md\/mine$/],
  ["a staged deletion", (box) => box.git(["rm", "--quiet", "notes.md"]), /uncommitted/],
  ["a hidden edit", (box) => box.git(["update-index", "--assume-unchanged", "cart.ts"]), /hiding edits/],
  ["the index lock", (box) => box.write({ ".git/index.lock": "" }), /index\.lock exists/],
  ["a rebase of main", (box) => box.run("git", ["rebase", "--exec", "false", "HEAD~"]), /being rebased/],
])("refuses %s", async (_name, arrange, message) => {
  const { box, plan } = planner();
  await arrange(box);
  await expect(plan()).rejects.toThrow(message);
});

test("refuses to put a submodule over an ignored file, but not over a folder", async () => {
  const { box, good, plan } = planner();
  box.git(["update-index", "--add", "--cacheinfo", `160000,${good},vendor/lib`]);
  box.git(["commit", "--quiet", "--message", "Add a submodule"]);
  const targetSha = box.git(["rev-parse", "HEAD"]);
  box.git(["rm", "--quiet", "--cached", "vendor/lib"]);
  const move = { targetSha, expectedMain: box.commit({ ".gitignore": "vendor" }) };
  box.write({ "vendor/lib/mine": "" });
  await plan(move);
  renameSync(box.path("vendor"), box.path("../vendor"));
  box.write({ vendor: "mine" });
  await expect(plan(move)).rejects.toThrow(/overwritten.*vendor$/);
});

// Other systems' file names must be Unicode.
test.runIf(process.platform === "linux")("sees an ignored file whose name is not UTF-8", async () => {
  const { box, plan } = planner();
  const file = Buffer.concat([Buffer.from(box.path("caf")), Buffer.from([0xe9])]);
  writeFileSync(file, "old");
  box.git(["add", "caf*"]);
  const targetSha = box.commit({});
  box.git(["rm", "--quiet", "caf*"]);
  const expectedMain = box.commit({ ".gitignore": "caf*" });
  writeFileSync(file, "mine");
  await expect(plan({ targetSha, expectedMain })).rejects.toThrow(/overwritten.*caf/);
});

test("sees an edit that a file monitor has missed", async () => {
  const { box, plan } = planner();
  box.write({ ".git/monitor": "#!/bin/sh\nprintf 'token\\0'\n" });
  chmodSync(box.path(".git/monitor"), 0o755);
  box.git(["config", "core.fsmonitor", ".git/monitor"]);
  box.git(["status"]);
  box.git(["update-index", "--fsmonitor-valid", "cart.ts"]);
  box.write({ "cart.ts": "my edit\n" });
  expect(box.git(["status", "--porcelain"])).toBe("");
  await expect(plan()).rejects.toThrow(/uncommitted/);
});

test("refuses when the worktree that holds main has been moved away", async () => {
  const { box, plan } = planner();
  box.git(["switch", "--quiet", "--detach"]);
  box.git(["worktree", "add", "--quiet", "../trunk", "main"]);
  renameSync(box.path("../trunk"), box.path("../moved"));
  await expect(plan()).rejects.toThrow(/git worktree repair/);
});

test("a tracked file may give way to a folder", async () => {
  const { box, good, recover } = redMain();
  const worse = box.commit({ docs: "a file now" });
  expect((await recover(["--expected-main", worse])).json).toMatchObject({
    result: "rewound",
    target_sha: good,
  });
  expect(box.read("docs/old.md")).toBe("old\n");
});

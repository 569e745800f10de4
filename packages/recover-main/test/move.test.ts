import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { BYPASS, CONFIG, error, MARK, redMain } from "./red-main.ts";

test("rewinds past a hook that refuses backward moves, and its undo command puts main back", async () => {
  const { box, good, bad, hook, recover, main, exists, log } = redMain({ ...BYPASS, ...MARK });
  box.git(["tag", "main", bad]);
  box.git(["tag", "--annotate", "--message", "Good", "v1", good]);
  hook();
  box.write({ "scratch.txt": "mine" });
  utimesSync(box.path("cart.ts"), 1, 1);

  const { exitCode, lines, json } = await recover(["--target-sha", "v1", "--expected-main", bad.slice(0, 7)]);
  expect([exitCode, lines.length]).toEqual([0, 1]);
  expect(json).toMatchObject({ result: "rewound", target_sha: "v1" });
  expect([main(), box.git(["rev-parse", json.backup_ref])]).toEqual([good, bad]);
  expect(box.git(["status", "--porcelain"])).toBe(`?? ${CONFIG}\n?? scratch.txt`);
  expect(log()).toEqual(["bypass", "clear"]);
  expect(exists(".git/recover-main.json")).toBe(false);

  expect((await box.run("sh", ["-c", json.undo], { cwd: box.home })).json.result).toBe("rewound");
  expect([main(), box.read("cart.ts")]).toEqual([bad, "bad\n"]);
});

test("syncs the linked worktree that holds main, and leaves the others alone", async () => {
  const { box, recover } = redMain();
  box.git(["switch", "--quiet", "--create", "feature"]);
  box.git(["worktree", "add", "--quiet", "../trunk", "main"]);
  box.write({ "cart.ts": "my edit\n" });
  expect((await recover([], { cwd: "../trunk" })).json.result).toBe("rewound");
  expect(box.git(["status", "--porcelain"], "../trunk")).toBe("");
  expect([box.read("../trunk/cart.ts"), box.read("cart.ts")]).toEqual(["good\n", "my edit\n"]);
});

test("reads the target in a bare repository, even one inside another checkout", async () => {
  const { box, good, recover } = redMain();
  box.repository({ "other.ts": "" }, "../outer");
  box.git(["clone", "--quiet", "--bare", ".", "../outer/hub.git"]);
  expect((await recover(["--project-root", "."], { cwd: "../outer/hub.git" })).json.result).toBe("rewound");
  expect(box.git(["-C", "../outer/hub.git", "rev-parse", "main"])).toBe(good);
});

test("reads a relative target in the worktree where the caller stands", async () => {
  const { box, good, bad, recover, main } = redMain();
  box.git(["switch", "--quiet", "--create", "feature"]);
  box.git(["worktree", "add", "--quiet", "../trunk", "main"]);
  const worse = box.commit({ "cart.ts": "worse\n" }, "../trunk");
  const back = ["--target-sha", "HEAD~1", "--expected-main", worse];
  expect((await recover([...back, "--project-root", "../trunk"])).json).toMatchObject(error(/one commit in/));
  expect((await recover(back, { cwd: "../trunk" })).json.result).toBe("rewound");
  expect(main()).toBe(bad);

  const elsewhere = { cwd: box.repository({ "other.ts": "" }, "../other") };
  await recover(["--target-sha", "HEAD~1", "--project-root", "../trunk"], elsewhere);
  expect(main()).toBe(good);
});

test("syncs the branch for which main is another name", async () => {
  const { box, recover } = redMain();
  box.git(["branch", "--move", "trunk"]);
  box.git(["symbolic-ref", "refs/heads/main", "refs/heads/trunk"]);
  expect((await recover()).json.result).toBe("rewound");
  expect(box.read("cart.ts")).toBe("good\n");
});

test("a dry run lists what would leave main, and changes nothing", async () => {
  const { good, bad, recover, main, log } = redMain(BYPASS);
  expect((await recover(["--dry-run"])).json).toEqual({
    result: "dry_run",
    target_sha: good,
    leaving: [{ sha: bad, author: "Test", subject: "Break the cart" }],
  });
  expect((await recover(["--dry-run", "--expected-main", good])).json.result).toBe("cas_failed");
  expect([main(), log()]).toEqual([bad, []]);
});

test("loses to a commit that lands after the checks, and takes its mark back", async () => {
  const { box, recover, main, log } = redMain({
    ...MARK,
    main_gate_mark_command: "git commit -q --allow-empty -m Rival",
  });
  const { exitCode, json } = await recover();
  expect([exitCode, json.result, json.current_main]).toEqual([1, "cas_failed", main()]);
  expect([log(), box.git(["for-each-ref", "refs/recover-main"])]).toEqual([["unmark"], ""]);
});

test("a used mark is not taken back, and a target equal to main is a success", async () => {
  const { bad, recover, log } = redMain(MARK);
  expect((await recover(["--target-sha", bad])).json).toEqual({ result: "rewound", target_sha: bad });
  expect(log()).toEqual(["mark"]);
});

test("a hook's refusal and a stale ref lock are errors, not lost races", async () => {
  const { box, bad, hook, recover, main } = redMain();
  hook();
  expect((await recover()).json).toMatchObject(error(/no rewinds/));
  box.write({ ".git/refs/heads/main.lock": "" });
  expect((await recover()).json).toMatchObject(error(/main\.lock/));
  expect(main()).toBe(bad);
});

test("a failed bypass stops the move and is cleared", async () => {
  const { bad, recover, main, exists } = redMain({
    ...BYPASS,
    main_gate_bypass_command: "touch .git/bypass; echo no rights >&2; exit 3",
  });
  expect((await recover()).json).toMatchObject(error(/bypass command failed: no rights/));
  expect([main(), exists(".git/bypass")]).toEqual([bad, false]);
});

test("a failed clear is an error after the sync, until a run with a corrected config clears it", async () => {
  const { box, configure, recover, exists } = redMain({
    ...BYPASS,
    main_gate_bypass_clear_command: "exit 1",
  });
  expect((await recover()).json).toMatchObject({ ...error(/bypass may still be on/), main_moved: true });
  expect(box.read("cart.ts")).toBe("good\n");
  configure(BYPASS);
  expect((await recover()).json.result).toBe("rewound");
  expect(exists(".git/bypass")).toBe(false);
});

test("an edit made during the move survives, and a second run finishes the sync", async () => {
  const { box, recover, log } = redMain({
    ...BYPASS,
    main_gate_bypass_command: "touch .git/bypass; echo late > cart.ts",
  });
  expect((await recover()).json).toMatchObject({ ...error(/still has the old files/), main_moved: true });
  expect(box.read("cart.ts")).toBe("late\n");
  box.git(["checkout", "--quiet", "cart.ts"]);
  expect((await recover()).json.result).toBe("rewound");
  expect([box.read("cart.ts"), log()]).toEqual(["good\n", ["clear"]]);
});

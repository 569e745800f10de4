import { expect, test } from "vitest";
import { BYPASS, error, redMain } from "./red-main.ts";

function pushed(flags = ["--set-upstream"]) {
  const repo = redMain();
  repo.box.git(["init", "--quiet", "--bare", "../hub"]);
  repo.box.git(["remote", "add", "origin", "../hub"]);
  repo.box.git(["push", "--quiet", ...flags, "origin", "main"]);
  return repo;
}

test("a revert is one new commit with the target's tree, which can be pushed", async () => {
  const { box, good, bad, recover, main } = pushed();
  const { exitCode, json } = await recover(["--revert"]);
  expect([exitCode, json.result, json.sha, json.hint]).toEqual([0, "reverted", main(), undefined]);
  expect(box.git(["log", "-1", "--format=%P %T"])).toBe(`${bad} ${box.git(["rev-parse", `${good}^{tree}`])}`);
  expect([box.read("cart.ts"), box.git(["status", "--porcelain"])]).toEqual(["good\n", ""]);
  expect(box.git(["rev-parse", "origin/main"])).toBe(bad);
  box.git(["push", "--quiet"]);
  expect((await recover(["--revert"])).json.result).toBe("cas_failed");
  const again = await recover(["--revert", "--expected-main", json.sha]);
  expect([again.json.result, main()]).toEqual(["reverted", json.sha]);
});

test("a revert has a rewind's checks and bypass", async () => {
  const { box, bad, recover, main, log } = redMain(BYPASS);
  expect((await recover(["--revert", "--dry-run"])).json.leaving).toMatchObject([{ sha: bad }]);
  box.write({ "notes.md": "mine\n" });
  expect((await recover(["--revert"])).json).toMatchObject(error(/uncommitted/));
  expect(main()).toBe(bad);
  box.git(["checkout", "--quiet", "notes.md"]);
  expect([(await recover(["--revert"])).json.result, log()]).toEqual(["reverted", ["bypass", "clear"]]);
});

test.each([[["--set-upstream"]], [[]]])(
  "only a rewind of pushed commits points to --revert (push %j)",
  async (flags) => {
    const { box, bad, recover } = pushed(flags);
    const local = box.commit({ "more.ts": "" });
    expect((await recover(["--target-sha", bad, "--expected-main", local])).stderr).not.toContain("--revert");
    expect((await recover(["--dry-run"])).stderr).toContain("--revert");
    expect((await recover()).json).toMatchObject({
      result: "rewound",
      hint: expect.stringContaining("--revert"),
    });
  },
);

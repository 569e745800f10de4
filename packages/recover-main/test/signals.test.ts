import { readFileSync, rmSync } from "node:fs";
import { until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { BYPASS, error, HANG, MARK, redMain } from "./red-main.ts";

const SLOW_BYPASS = { ...BYPASS, main_gate_bypass_command: `touch .git/bypass; ${HANG}` };
const hangWhen = (state) => `if [ "$1" = ${state} ]; then ${HANG}; fi`;

async function signalled({ start, exists }, signal) {
  const child = start();
  await until(() => exists("../hanging"));
  child.kill(signal);
  return child.finished;
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may collect an orphan that has ended.
    return process.platform !== "linux" || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
  } catch {
    return false;
  }
}

const hangEnded = ({ box }) => until(() => !isRunning(Number(box.read("../hanging"))));

test.each(["SIGTERM", "SIGINT", "SIGHUP"])(
  "%s stops the bypass command and clears the bypass",
  async (signal) => {
    const repo = redMain(SLOW_BYPASS);
    const { exitCode, json } = await signalled(repo, signal);
    expect(json).toMatchObject(error(signal));
    expect([exitCode, repo.main(), repo.exists(".git/bypass")]).toEqual([1, repo.bad, false]);
    await hangEnded(repo);
  },
);

test("a signal before the ref moves takes the mark back and leaves no lock", async () => {
  const repo = redMain(MARK);
  repo.hook(hangWhen("prepared"));
  expect((await signalled(repo, "SIGTERM")).json.main_moved).toBeUndefined();
  expect([repo.main(), repo.log(), repo.exists(".git/refs/heads/main.lock")]).toEqual([
    repo.bad,
    ["mark", "unmark"],
    false,
  ]);
});

test("a signal after the ref moves still clears and syncs", async () => {
  const repo = redMain(BYPASS);
  repo.hook(hangWhen("committed"));
  expect((await signalled(repo, "SIGTERM")).json).toMatchObject({ ...error("SIGTERM"), main_moved: true });
  expect([repo.box.read("cart.ts"), repo.log()]).toEqual(["good\n", ["bypass", "clear"]]);
});

test("after SIGKILL the next run clears the bypass, even one that is then refused", async () => {
  const repo = redMain(SLOW_BYPASS);
  await signalled(repo, "SIGKILL");
  await hangEnded(repo);
  expect((await repo.recover(["--dry-run"])).stderr).toContain("bypass may still be on");
  expect(repo.exists(".git/bypass")).toBe(true);
  repo.configure({});
  expect((await repo.recover(["--target-sha", "typo"])).stderr).toContain("Cleared");
  expect([repo.exists(".git/bypass"), repo.main()]).toEqual([false, repo.bad]);
});

test("after SIGKILL inside the hook, git does not go on to move main alone", async () => {
  const repo = redMain(BYPASS);
  repo.hook(hangWhen("prepared"));
  await signalled(repo, "SIGKILL");
  rmSync(repo.box.path("../hanging"));
  await until(() => !repo.exists(".git/refs/heads/main.lock"));
  expect(repo.main()).toBe(repo.bad);
});

test("a retry after SIGKILL just after the clear succeeds, although a second clear fails", async () => {
  const clear = `${BYPASS.main_gate_bypass_clear_command} || exit; [ -e ../once ] && exit; : >../once; ${HANG}`;
  const repo = redMain({ ...BYPASS, main_gate_bypass_clear_command: clear });
  await signalled(repo, "SIGKILL");
  rmSync(repo.box.path("../hanging"));
  expect((await repo.recover()).json.result).toBe("rewound");
  expect([repo.exists(".git/bypass"), repo.exists(".git/recover-main.json")]).toEqual([false, false]);
});

test.each([
  ["before the bypass is on", (repo) => repo.configure({ ...BYPASS, main_gate_bypass_command: HANG })],
  ["after the move", (repo) => repo.hook(hangWhen("committed"))],
])("a retry after SIGKILL %s ends as an undisturbed run does", async (_when, arrange) => {
  const repo = redMain(BYPASS);
  arrange(repo);
  await signalled(repo, "SIGKILL");
  repo.configure(BYPASS);
  rmSync(repo.box.path(".git/hooks"), { recursive: true, force: true });
  expect((await repo.recover()).json).toMatchObject({ result: "rewound", undo: expect.any(String) });
  expect([repo.main(), repo.box.read("cart.ts")]).toEqual([repo.good, "good\n"]);
  expect([repo.exists(".git/bypass"), repo.exists(".git/recover-main.json")]).toEqual([false, false]);
});

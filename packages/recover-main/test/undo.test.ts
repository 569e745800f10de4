import { rmSync } from "node:fs";
import { until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { BYPASS, error, HANG, redMain } from "./red-main.ts";

/** Main has moved, and a file written during the move has stopped its checkout from following. */
async function unsynced(file: string) {
  const late = `touch .git/bypass; mkdir -p docs; echo late > ${file}`;
  const repo = redMain({ ...BYPASS, main_gate_bypass_command: late });
  const { json } = await repo.recover();
  expect(json).toMatchObject({ ...error(/still has the old files/), main_moved: true });
  repo.configure(BYPASS);
  return { ...repo, undo: () => repo.box.start("sh", ["-c", `exec ${json.undo}`], { cwd: repo.box.home }) };
}

test.each([
  ["cart.ts", " M cart.ts"],
  ["docs/old.md", ""],
])("the undo of a move that %s kept from syncing works, and keeps that file", async (file, status) => {
  const { box, bad, undo, main, exists } = await unsynced(file);
  expect((await undo().finished).json.result).toBe("rewound");
  expect([main(), box.read(file), box.git(["status", "--porcelain", "-uno"])]).toEqual([
    bad,
    "late\n",
    status,
  ]);
  expect([exists(".git/bypass"), exists(".git/recover-main.json")]).toEqual([false, false]);
});

test("an undo that fails or is killed leaves the sync still to be finished", async () => {
  const { box, good, configure, undo, recover, main, exists } = await unsynced("cart.ts");
  configure({ ...BYPASS, main_gate_bypass_command: "touch .git/bypass; exit 1" });
  expect((await undo().finished).json).toMatchObject(error(/bypass command failed/));

  configure({ ...BYPASS, main_gate_bypass_command: `touch .git/bypass; ${HANG}` });
  const killed = undo();
  await until(() => exists("../hanging"));
  killed.kill("SIGKILL");
  await killed.finished;
  rmSync(box.path("../hanging"));

  box.git(["checkout", "--quiet", "cart.ts"]);
  expect((await recover()).json.result).toBe("rewound");
  expect([main(), box.read("cart.ts"), exists(".git/bypass")]).toEqual([good, "good\n", false]);
});

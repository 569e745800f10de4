import { symlinkSync } from "node:fs";
import { holdLock, needs, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { readState } from "../src/store/state.ts";
import { CONFIG, NOW, project, STATE } from "./project.ts";

test("24 concurrent charges against a cap of 6 charge exactly 6", async () => {
  const box = sandbox();
  box.repository();
  const env = { WATCHBILL_LOCK_TIMEOUT: "100" };
  const runs = await Promise.all(
    Array.from({ length: 24 }, (_, id) => box.run("b3-gate", ["charge", "--task-id", `${id}`], { env })),
  );
  const answers = runs.map(({ json }) => json);
  expect(
    answers
      .filter(({ charged }) => charged)
      .map(({ remaining }) => remaining)
      .sort(),
  ).toEqual([0, 1, 2, 3, 4, 5]);
  expect(answers.filter(({ charged }) => !charged)).toEqual(
    Array(18).fill({ charged: false, remaining: 0, reason: "cap exceeded" }),
  );
  expect(box.readJson(STATE).charges).toHaveLength(6);
});

test("in a plain repository git neither lists the state nor, by cleaning, resets the cap", async () => {
  const box = sandbox();
  box.repository({ "a.txt": "" });
  const charge = async () => (await box.run("b3-gate", ["charge", "--task-id", "1"])).json.remaining;
  expect(await charge()).toBe(5);
  expect(box.git(["status", "--porcelain"])).toBe("");
  box.git(["clean", "-fdxq"]);
  expect(await charge()).toBe(4);
  expect(box.readJson(STATE).charges).toHaveLength(2);
});

test("of racing launches one is recorded, and unknown fields survive", async () => {
  const { box, proposal, gate } = project();
  box.write({ [STATE]: { later: { field: 1 } } });
  const runs = await Promise.all(["42", "042", "42"].map((id) => gate("record-launch", ["--task-id", id])));
  expect(runs.map(({ json }) => json).sort((a, b) => a.recorded - b.recorded)).toEqual([
    { recorded: false, already_attempted: true },
    { recorded: false, already_attempted: true },
    { recorded: true, already_attempted: false },
  ]);
  const { head_sha, investigated_at } = proposal;
  expect(box.readJson(STATE)).toEqual({
    launches: [{ task_id: "42", head_sha, investigated_at, recorded_at: NOW }],
    charges: [],
    later: { field: 1 },
  });
});

test("records neither a missing proposal nor one newer than was checked", async () => {
  const { proposal, propose, gate } = project();
  propose({ investigated_at: "2026-03-01T09:30:00Z" });
  const refused = { recorded: false, already_attempted: false };
  expect(
    (await gate("record-launch", ["--expect-investigated-at", proposal.investigated_at])).json,
  ).toMatchObject({
    ...refused,
    error: "proposal changed",
  });
  expect((await gate("record-launch", ["--task-id", "9"])).json).toMatchObject({
    ...refused,
    error: "no proposal found",
  });
  expect((await gate("record-launch", ["--expect-head-sha", proposal.head_sha])).json.recorded).toBe(true);
});

test.each(["", "{", "null", "[]", '{"charges": null}', '{"launches": [3]}'])(
  "state %j is corrupt",
  (text) => {
    expect(readState(sandbox({ [STATE]: text }).project).fault).toMatch(/^corrupt state/);
  },
);

test("corrupt state refuses both writers and is left as it is", async () => {
  const { box, gate } = project();
  box.write({ [STATE]: "{" });
  const reason = expect.stringMatching(/^corrupt state/);
  expect((await gate("charge")).json).toEqual({ charged: false, remaining: 0, reason });
  expect((await gate("record-launch")).json).toEqual({ recorded: false, already_attempted: false, reason });
  expect(box.read(STATE)).toBe("{");
});

test("a broken config charges nothing, and a time without an offset is a usage error", async () => {
  const box = sandbox({ [CONFIG]: "git: [" });
  box.repository();
  expect((await box.run("b3-gate", ["charge", "--task-id", "1"])).json.charged).toBe(false);
  expect(
    await box.run("b3-gate", ["charge", "--task-id", "1", "--now", "2026-03-01T10:00:00"]),
  ).toMatchObject({
    exitCode: 2,
    stdout: "",
  });
});

test("a config that is a link to nowhere is broken, not absent", async () => {
  const box = sandbox();
  box.repository();
  symlinkSync("moved.yaml", box.path(CONFIG));
  const { json, stderr } = await box.run("b3-gate", ["charge", "--task-id", "1"]);
  expect(json.charged).toBe(false);
  expect(stderr).toContain(CONFIG);
});

needs("flock", "beside another program's lock", () => {
  test("a charge that cannot get it fails without JSON", async () => {
    const box = sandbox({ [STATE]: {} });
    box.repository();
    await holdLock(box, "data/escalations/b3-state.lock");
    expect(
      await box.run("b3-gate", ["charge", "--task-id", "1"], { env: { WATCHBILL_LOCK_TIMEOUT: "0.1" } }),
    ).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining("b3-state.lock"),
    });
  });
});

import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { record, stored } from "./records.ts";

const QUEUE = "data/escalations";
const closed = (id, resolution) => record(id, { level: 1, status: "dismissed", resolution });

test("lists closed members, tells a ruling from a duplicate, and marks every kind of pin", async () => {
  const box = sandbox({
    ...stored(
      QUEUE,
      record("esc-1-9", { members: ["esc-1-1", "esc-1-2", "esc-1-3", "esc-1-404", "../x"] }),
      record("esc-1-3", { level: 1 }),
      record("esc-2-9", { members: ["esc-1-3"] }),
      record("esc-3-9", { members: ["esc-3-1"], pin_declared_by: ["task 8"] }),
      record("esc-4-9", { members: ["esc-3-1"] }),
      record("esc-4-5", { root_cause: "veto-pin-do-not-close:4" }),
      closed("esc-3-1", null),
    ),
    ...stored(
      `${QUEUE}/archive/2026-03-01`,
      closed("esc-1-1", `Use\n== total:  \x1b[31mB ${"é".repeat(200)}`),
      closed("esc-1-2", "DUPLICATE of esc-1-9 (survivor, stays open)"),
    ),
  });
  const { exitCode, lines } = await box.run("queue-audit", ["member-chain"]);
  expect(exitCode).toBe(0);
  expect(lines).toEqual([
    `== ${box.path(QUEUE)}: 4 pending L2s with members, 3 with terminal members`,
    "  esc-1-9.json  category=design_concern  task=1  severity=blocking",
    `     member esc-1-1 status=dismissed [RULED] Use == total: B ${"é".repeat(124)}`,
    "     member esc-1-2 status=dismissed [DEDUP-MARKER] DUPLICATE of esc-1-9 (survivor, stays open)",
    "  esc-3-9.json  category=design_concern  task=3  severity=blocking  [PIN] declared by task 8",
    "     member esc-3-1 status=dismissed [RULED] ",
    "  esc-4-9.json  category=design_concern  task=4  severity=blocking  [PIN] its task is held by esc-4-5",
    "     member esc-3-1 status=dismissed [RULED] ",
    "== total: 3 pending L2(s) with terminal members across 1 queue(s)",
    expect.stringMatching(/^== REPORT-ONLY:/),
  ]);
});

test("drops a missing queue, and is a usage error with none left", async () => {
  const box = sandbox(stored("q", record("esc-1-1")));
  expect(
    (await box.run("queue-audit", ["member-chain", "typo", "q", "./q", "--json"])).json.queues,
  ).toHaveLength(1);
  expect(await box.run("queue-audit", ["member-chain", "typo"])).toMatchObject({ exitCode: 2, stdout: "" });
});

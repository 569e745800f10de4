import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { closeDecision } from "../src/close.ts";
import { FILED_AT, fleet } from "./fixtures.ts";

const CLOSE = [
  "close-decision",
  "--id",
  "shop-esc-7-1",
  "--state",
  "answered",
  "--evidence",
  " Ruled:\nship ",
];
const closing = (queue) => ({
  id: "shop-esc-7-1",
  project: "shop",
  escalationsDir: queue,
  state: "answered",
  evidence: "x",
});

test("a close stores its evidence word for word, once, and a reopen clears it", async () => {
  const { run, scope, store, stored } = fleet();
  const before = store({ x_later: true });
  expect(await run(...CLOSE, ...scope)).toMatchObject({ exitCode: 0, stdout: "shop-esc-7-1\n" });
  expect(stored()).toEqual({
    ...before,
    state: "answered",
    closing_evidence: " Ruled:\nship ",
    closed_at: expect.stringMatching(/\+00:00$/),
  });
  const again = await run(...CLOSE, ...scope);
  expect(again).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringMatching(/^close-decision refused: /),
  });
  const reopened = await run("reopen-decision", "--id", "shop-esc-7-1", ...scope);
  expect(reopened).toMatchObject({ exitCode: 0, stdout: "shop-esc-7-1\n", stderr: "" });
  expect(stored()).toEqual(before);
});

test.each([
  ["bad_state", {}, { state: "open", evidence: " " }],
  ["no_evidence", {}, { evidence: " \n", project: "mill" }],
  ["wrong_record", { closing_evidence: "old" }, { project: "mill" }],
  ["wrong_record", {}, { escalationsDir: "/other" }],
  ["wrong_record", { escalations_dir: "<unknown>" }, { escalationsDir: "" }],
  ["wrong_record", {}, { id: "shop/esc-7-1" }],
  ["has_evidence", { state: "dropped", closing_evidence: "old" }, {}],
  ["already_closed", { state: "dropped" }, {}],
  ["no_record", {}, { id: "esc-7-1" }],
])("a close is refused with %s for %j and %j", async (code, fields, given) => {
  const { queue, registry, store, stored } = fleet();
  const before = store(fields);
  await expect(closeDecision(registry, { ...closing(queue), ...given })).rejects.toMatchObject({ code });
  expect(stored()).toEqual(before);
});

test("a reaped decision in an unknown queue can still gain evidence", async () => {
  const { registry, store, stored } = fleet();
  store({ state: "answered", escalations_dir: "<unknown>", project: "SHOP" });
  await closeDecision(registry, closing("<unknown>"));
  expect(stored().closing_evidence).toBe("x");
});

test("a record in a renamed file is written where it was read", async () => {
  const { folder, queue, registry, store, stored } = fleet();
  store();
  renameSync(join(folder, "shop-esc-7-1.json"), join(folder, "moved.json"));
  await closeDecision(registry, closing(queue));
  expect(stored("moved").state).toBe("answered");
  expect(readdirSync(folder)).toEqual(["moved.json", "moved.json.lock"]);
});

test("--root names another fleet, where a corrupt record is no record", async () => {
  const { box, run, scope, store } = fleet();
  store();
  box.write({ "other/decisions/shop-esc-7-1.json": "[]" });
  const result = await run(...CLOSE, ...scope, "--root", "other");
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("has no readable record") });
});

test("a reopen warns when the next reap will close it again", async () => {
  const { raise, run, scope, store, stored } = fleet();
  store({ state: "snoozed", closed_at: FILED_AT });
  raise("esc-7-1", { status: "dismissed" }, "archive/2026-03-03");
  const result = await run("reopen-decision", "--id", "shop-esc-7-1", ...scope);
  expect(result).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^reopen-decision: WARNING.*dismissed/),
  });
  expect(stored().state).toBe("open");
});

// A question can change between the brief that a person read and their answer.
import { needs, preparation, runOnTerminal } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { desk, NOW } from "./fixtures.ts";

const amendment = (fields) => ({ amendments: [{ timestamp: NOW, agent_role: "watcher", ...fields }] });
const SWAPPED = {
  options: [
    { label: "A", text: "Drop it", ramification: "Task 14 breaks" },
    { label: "B", text: "Keep it", ramification: "Both stay in use" },
  ],
};

test("an amendment is asked back, and its options can then be chosen", async () => {
  const { answer, file, present, record, text } = desk();
  file("esc-1-1");
  await present();
  file("esc-1-1", amendment({ summary: "It is production", options: ["Keep it", "Back up first"] }));
  expect(await answer("1=B")).toMatchObject([
    { code: "changed", message: expect.stringContaining("`prepare-sitting brief`") },
  ]);
  expect(await text()).toMatch(
    /Amended: It is production.*A\.\*\* Keep it.*B\.\*\* Drop it.*C\.\*\* Back up/s,
  );
  await answer("1=C");
  expect(record("esc-1-1").resolution).toBe("C: Back up first");
});

test("a routine amendment hides no earlier one, from any form of the brief", async () => {
  const { cli, file, present } = desk();
  const [warning, routine] = [
    { detail: "Billing reads it", options: ["Archive it"] },
    { summary: "About 1-1" },
  ];
  file("esc-1-1", { amendments: [warning, routine, { root_cause: "legacy" }] });
  expect((await present()).numbered[0].options.map(({ text }) => text)).toEqual([
    "Keep it",
    "Drop it",
    "Archive it",
  ]);
  for (const flags of [[], ["--json"], ["--docket-json"]]) {
    expect((await cli(["brief", ...flags])).stdout).toContain("Billing reads it");
  }
});

test("an amendment that goes back to the first wording withdraws the option between", async () => {
  const { answer, file, present } = desk();
  const bold = { summary: "Drop production too?", options: ["Drop both"] };
  file("esc-1-1", { amendments: [bold] });
  await present();
  file("esc-1-1", { amendments: [bold, { summary: "About 1-1", options: ["Keep it", "Drop it"] }] });
  expect(await answer("1=C")).toMatchObject([{ code: "changed" }]);
  expect((await present()).numbered[0].detail).toMatch(/^Amended: About 1-1/);
  expect(await answer("1=C")).toMatchObject([{ code: "unknown_label" }]);
});

test("an answer closes no question that joined an inner cluster after the brief", async () => {
  const { answer, file, present, record } = desk();
  file("esc-1-1", { level: 0 });
  file("esc-2-1", { members: ["esc-1-1"] });
  file("esc-3-1", { members: ["esc-2-1"] });
  await present();
  file("esc-4-1");
  file("esc-2-1", { members: ["esc-1-1", "esc-4-1"] });
  expect(await answer("1=A")).toMatchObject([{ id: "esc-3-1", code: "changed" }]);
  expect(record("esc-4-1").status).toBe("pending");
});

test.each([
  ["after", "2026-03-02T05:00:00Z", true],
  ["before", "2026-03-02T09:00:00Z", false],
])("a prepared item that was amended %s its preparation", async (_when, prepared_at, isShown) => {
  const { file, key, prepare, text } = desk();
  file("esc-1-1", amendment({ summary: "It is production" }));
  prepare(preparation(key("esc-1-1"), { prepared_at }));
  expect((await text()).includes("It is production")).toBe(isShown);
});

test("an answer closes no member that joined its cluster after the brief", async () => {
  const { answer, file, present, record, text } = desk();
  file("esc-1-1", { level: 0 });
  file("esc-9-1", { members: ["esc-1-1"] });
  await present();
  file("esc-2-1", { level: 0 });
  file("esc-9-1", { members: ["esc-1-1", "esc-2-1"] });
  expect(await answer("1=A")).toMatchObject([{ code: "changed" }]);
  expect(record("esc-2-1").status).toBe("pending");
  expect(await text()).toContain("cluster of 2 records");
  expect(await answer("1=A")).toMatchObject([{ status: "applied" }]);
});

test("an answer on record is not applied to a question that has been amended since", async () => {
  const { answer, apply, cli, file, present, record } = desk();
  file("esc-1-1");
  file("esc-2-1");
  await present();
  await cli(["resolve-answers", "--answer", "1=B", "--answer", "2=B"]);
  for (const id of ["esc-1-1", "esc-2-1"]) file(id, amendment({ summary: "It is production" }));
  await present();
  expect(await answer("2=B")).toMatchObject([{ status: "applied" }]);
  expect(await apply()).toMatchObject([{ number: 1, status: "ask_back", code: "changed" }]);
  expect(await apply()).toEqual([]);
  expect(record("esc-1-1")).toMatchObject({ status: "pending", triage_note: "" });
});

test("a preparer's peek does not count as what the operator read", async () => {
  const { answer, cli, file, key, prepare, present } = desk();
  file("esc-1-1");
  await present();
  prepare(preparation(key("esc-1-1"), SWAPPED));
  expect((await cli(["brief", "--peek"])).stdout).toContain("**A.** Drop it");
  expect(await answer("1=A")).toMatchObject([{ code: "changed" }]);
});

needs("script", "after a brief on a terminal", () => {
  test("a program's brief counts only once the operator has been asked back", async () => {
    const { answer, box, cli, file, key, prepare } = desk();
    file("esc-1-1");
    await runOnTerminal(box, "prepare-sitting brief");
    prepare(preparation(key("esc-1-1"), SWAPPED));
    await cli(["brief", "--json"]);
    expect(await answer("1=A")).toMatchObject([{ code: "changed" }]);
    expect(await answer("1=A")).toMatchObject([{ code: "changed" }]);
    await cli(["brief"]);
    expect(await answer("1=A")).toMatchObject([{ message: "A: Drop it" }]);
  });
});

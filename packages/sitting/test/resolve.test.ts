import { wordingOf } from "@watchbill/escalations/wording";
import { readMarkers } from "@watchbill/questions/answers/markers";
import { appendMarkers, markerLines } from "@watchbill/questions/answers/rulings";
import { preparation } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseToken } from "../src/tokens.ts";
import { desk, NOW } from "./fixtures.ts";

test.each([
  [" 3 = B :a=b: c ", { number: 3, kind: "option", label: "B", note: "a=b: c" }],
  ["3=:my words", { kind: "text", note: "my words" }],
  ["3=/restart:my words", { kind: "text", action: "restart" }],
  ["3=B/park", { label: "B", action: "park" }],
  ["3=yes/no", { label: "yes/no", action: undefined }],
  ["3=dismiss:moot", { kind: "dismiss", note: "moot" }],
])("the token %j", (token, answer) => {
  expect(parseToken(token)).toMatchObject([answer]);
});

test.each([
  ["2-4=A", [2, 3, 4]],
  [" 2 , 5 - 6,2 =A", [2, 5, 6]],
  ["4-2=A", [undefined]],
  ["1-99999999=A", [undefined]],
  ["2,=A", [undefined]],
])("the token %j names %j", (token, named) => {
  expect(parseToken(token).map(({ number }) => number)).toEqual(named);
});

test("options run from A to Z, then by number, and may name an action", () => {
  const filed = [...Array(26).fill("x [action: fly]"), "Start over [action: restart]"];
  const { options } = wordingOf({ record: { summary: "", options: filed } });
  expect(options.slice(-2)).toEqual([
    { label: "Z", text: "x [action: fly]", ramification: "" },
    { label: "27", text: "Start over", ramification: "", action: "restart" },
  ]);
});

test("markers keep any note, read back, and are added once", () => {
  const text = fc.string({ unit: "binary", minLength: 1 });
  fc.assert(
    fc.property(text, text, (note, reason) => {
      const prepared = preparation([], { recommendation: { no_lean: reason } });
      const markers = markerLines(prepared, "s", { answer: "A", answer_rounds: 1, at: NOW });
      const stamped = appendMarkers(note, markers);
      expect(stamped.startsWith(note)).toBe(true);
      expect(appendMarkers(stamped, markers)).toBe(stamped);
      expect(readMarkers(stamped)).toMatchObject({
        prepared: { no_lean_reason: reason },
        agreed: { agreed: null },
      });
      expect(readMarkers(`${stamped}\nx_agreed: {"agreed": true}`).agreed).toBe("rejected");
    }),
  );
});

test("resolve-answers echoes what resolved, asks back on the rest, and writes no record", async () => {
  const { cli, file, present, record, apply } = desk();
  file("esc-1-1");
  file("esc-2-1");
  await present();
  const answers = ["1=B:x |\ny", "2=c", "two=A"].flatMap((token) => ["--answer", token]);
  const result = await cli(["resolve-answers", ...answers, "--source", "docket", "--now", NOW]);
  expect(result.exitCode).toBe(3);
  expect(result.lines.filter(Boolean)).toEqual([
    "| # | record | option | text | note | answered at |",
    "|---|---|---|---|---|---|",
    `| 1 | esc-1-1 | B | Drop it | x \\| y | ${NOW} |`,
    "ASK BACK:",
    expect.stringMatching(/^- item '2', option 'c': no such option; choose A, B/),
    expect.stringMatching(/^- item 'two', option 'A': /),
    "item 1 resolution_turns=1",
  ]);
  expect(record("esc-1-1")).toMatchObject({ status: "pending", triage_note: "" });
  expect(await apply()).toMatchObject([{ number: 1, status: "applied" }]);
  expect(await apply()).toEqual([]);
});

test("anything doubtful is asked back, and closes nothing", async () => {
  const { answer, box, file, present, record } = desk();
  const ids = [1, 2, 3, 4, 5].map((task) => `esc-${task}-1`);
  for (const id of ids.slice(0, 4)) file(id, id === "esc-4-1" ? { pin_declared_by: ["x"] } : {});
  await present();
  file("esc-2-1", { options: ["Drop it", "Keep it"] });
  file("esc-5-1");
  // A page that polls must not pass for the operator having read the new options.
  await present({ audience: "screen", projectRoot: [box.home] });
  const results = await answer("1=A", "1=B", "2=A", "3=", "4=A", "5=A", "6=A");
  expect(results.map(({ code }) => code)).toEqual([
    "conflict",
    "conflict",
    "changed",
    "no_label",
    "standing",
    "not_shown",
    "unknown_item",
  ]);
  await present({ audience: "screen" });
  expect(await answer("2=A", "5=B")).toMatchObject([{ code: "changed" }, { status: "applied" }]);
  expect(ids.map((id) => record(id).status)).toEqual([
    "pending",
    "pending",
    "pending",
    "pending",
    "resolved",
  ]);
});

test("a surface's answer is checked against what that surface showed", async () => {
  const { send, file, present } = desk();
  file("esc-1-1");
  const [{ shown }] = (await present()).numbered;
  file("esc-1-1", { options: ["Other"] });
  await present();
  const answer = { number: 1, kind: "option", label: "A", note: "", shown };
  expect(await send([answer])).toMatchObject([{ status: "ask_back", code: "changed" }]);
});

test("the payloads come in the order of applying, with the old note kept and the ruling capped", async () => {
  const { cli, file, key, prepare, present } = desk(ORCHESTRATED);
  file("esc-1-1", { triage_note: "old" });
  prepare(preparation(key("esc-1-1")));
  await present();
  const { json } = await cli([
    "resolve-answers",
    "--answer",
    `1=B:${"é".repeat(900)}`,
    "--json",
    "--now",
    NOW,
  ]);
  const { payloads } = json.resolved[0];
  expect(payloads.map(({ tool }) => tool)).toEqual([
    "stamp_triage",
    "resolve_issue",
    "update_task",
    "cli:session_registry",
    "add_memory",
    "add_memory",
  ]);
  expect(payloads[0].args.triage_note.split("\n")).toEqual([
    "old",
    `x_prepared: {"no_lean_reason": "", "prepared_at": "2026-03-02T05:10:00+00:00", "recommendation": "A", "sitting_id": "sitting-${NOW}"}`,
    `x_agreed: {"agreed": false, "answer": "B", "answer_rounds": 1, "at": "${NOW}"}`,
  ]);
  expect(payloads[1].args).toMatchObject({
    action: null,
    resolution_class: "actionable",
    ruled_by_human: true,
  });
  expect(payloads[4].args).toMatchObject({
    content: expect.stringContaining("esc-1-1 (task 1)"),
    entities: [{ kind: "task", id: "1" }],
  });
  const { text } = payloads[2].args.metadata.x_ruling;
  expect(text).toHaveLength(600);
  expect(text).toMatch(/^B: Drop it.* … \[truncated; full ruling on esc-1-1\]$/s);
});

test("a finding is appended to a task only while that is pending", async () => {
  const { box, cli } = desk();
  new TaskStore(box.project, [{ id: 1 }, { id: 2, status: "in-progress" }]);
  const route = async (id) =>
    (await cli(["route-finding", "--task-id", id, "--escalation-id", "esc-9-1", "--text", "Odd"])).json;
  expect(await route("1")).toEqual({
    tool: "update_task",
    args: { id: "1", project_root: box.project, details: "Odd", append: true },
  });
  expect(await route("2")).toMatchObject({
    tool: "submit_task",
    args: { priority: "low", metadata: { spawned_from: "2" } },
  });
});

import { preparation } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { createDatabase, TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { run } from "../src/commands/return-brief.ts";
import { desk, NOW, numbers } from "./fixtures.ts";

const START = "2026-03-01T08:00:00+00:00";
const BEFORE = "2026-03-01T07:59:59+00:00";
const KEEPS_FILES = { "data/sitting/.keep": "" };

async function write(box, options = {}) {
  const { value } = (await run({ now: Date.parse(NOW), windowDays: "1", ...options })).output;
  const text = box.read(value.path);
  return { ...value, text, parts: text.split(/^## /m) };
}

test("a newcomer gets six sound sections, under numbers that can be answered", async () => {
  const { box, cli, file, answer } = desk();
  file("esc-1-1");
  const { lines, exitCode } = await cli(["return-brief"]);
  expect(exitCode).toBe(0);
  expect(lines.at(-1)).toBe(
    "done (decisions=ok, standing_policy=ok, landed=ok, stuck=ok, spend=ok, closes=ok)",
  );
  const text = box.read(box.fleet, "sitting/return-brief.md");
  expect(text.match(/^##? .*/gm)).toEqual([
    "# Return brief",
    "## 1. Decisions needed",
    "## 2. Rulings made under standing policy",
    "## 3. Landed",
    "## 4. Stuck and why",
    "## 5. Spend and cap hits",
    "## 6. Autonomous closes",
  ]);
  expect(text).toContain("### 1. esc-1-1");
  expect(await answer("1=A")).toMatchObject([{ status: "applied" }]);
});

test("the nightly ledger keeps its numbers, and a corrupt one only restarts them", async () => {
  const { box, file, present } = desk(KEEPS_FILES);
  file("esc-1-1");
  file("esc-2-1");
  const { path, ledger } = await write(box);
  expect([path, ledger]).toEqual([
    box.path("data/return-brief.md"),
    box.path("data/sitting/ledger-nightly.json"),
  ]);
  file("esc-1-1", { status: "resolved" });
  file("esc-3-1", { severity: "urgent" });
  expect((await write(box)).text.match(/^### \d\. \S+/gm)).toEqual(["### 2. esc-2-1", "### 3. esc-3-1"]);
  expect(numbers((await present()).numbered)).toEqual(["2 esc-2-1", "3 esc-3-1"]);

  box.write({ [ledger]: "{" });
  const { sections, parts } = await write(box);
  expect(sections.decisions).toBe("degraded");
  expect(parts[1]).toMatch(/esc-2-1.*- nightly_ledger: /s);
});

test("landed, stuck and spend come from the orchestrator's stores, window ends included", async () => {
  const { box, file } = desk(ORCHESTRATED);
  new TaskStore(box.project, [
    { id: 1, title: "Fix\n## it" },
    { id: 7, status: "blocked" },
    { id: 8, status: "blocked" },
  ]);
  file("esc-7-1", { level: 1 });
  createDatabase(box.path("data/orchestrator/runs.db")).exec(`
    CREATE TABLE events (timestamp, task_id, event_type, data);
    INSERT INTO events VALUES
      ('${START}', '1', 'merge_finalized', '{"state": "done"}'),
      ('${NOW}', '1', 'task_completed', '{"outcome": "done"}'),
      ('${NOW}', NULL, 'train_merged', '{"member_task_ids": ["2", "3"]}'),
      ('${NOW}', '4', 'merge_finalized', '{"state": "conflict"}'),
      ('${BEFORE}', '5', 'merge_finalized', '{"state": "done"}');
    CREATE TABLE invocations (completed_at, model, role, cost_usd);
    INSERT INTO invocations VALUES ('${NOW}', 'big', 'coder', 1.5), ('${START}', 'big', 'coder', 2),
      ('${NOW}', 'small', 'reviewer', NULL), ('${BEFORE}', 'big', 'coder', 100);
    CREATE TABLE account_events (created_at, event_type);
    INSERT INTO account_events VALUES ('${NOW}', 'cap_hit'), ('${NOW}', 'resumed');`);

  const { parts, sections } = await write(box);
  expect(Object.values(sections)).toEqual(Array(6).fill("ok"));
  expect(parts[3]).toContain("### shop: 3 tasks\n\n- task 1: Fix ## it\n- task 2\n- task 3\n");
  expect(parts[4]).toContain(
    "- task 7: Task 7\n  - why: esc-7-1 (level 1): About 7-1\n- task 8: Task 8\n  - why: no escalation",
  );
  expect(parts[5]).toContain(
    "$3.50\n\n- $3.50 big as coder, 2 calls\n- $0.00 small as reviewer, 1 call\n- 1 cap hit\n",
  );
});

test("a source that cannot be read degrades only its own sections", async () => {
  const { box } = desk({ ...ORCHESTRATED, "data/orchestrator/runs.db": "not a database" });
  const { sections, parts } = await write(box);
  expect(sections).toMatchObject({ decisions: "ok", landed: "degraded", stuck: "ok", spend: "degraded" });
  expect(parts[3]).toMatch(/runs_db: .*is not a SQLite database/);
  expect(parts[3]).not.toContain("No landing");
});

test("the trial line, shadow agreement and closes count what happened in the window", async () => {
  const { box, file, key, park, prepare, present, answer, record } = desk();
  for (const task of [1, 2, 3]) file(`esc-${task}-1`);
  prepare(preparation(key("esc-1-1")), preparation(key("esc-2-1")));
  await present();
  await answer("1=A", "2=B", "3=A");
  const shadow = {
    class: "risk_identified_branch_behind_main",
    proposed_action: "resume",
    evidence: "e",
    confidence: 1,
  };
  const closed = {
    status: "resolved",
    resolved_at: START,
    resolved_by: "interactive",
    resolution_action: "resume",
  };
  file("esc-4-1", { ...closed, triage_note: `x_agreed: {}\nx_shadow_ruling: ${JSON.stringify(shadow)}` });
  file("esc-5-1", { ...closed, resolved_at: BEFORE, triage_note: "x_agreed: {}" });
  for (const [id, closed_at] of [
    ["recent", START],
    ["old", BEFORE],
    ["undated", ""],
  ]) {
    park(id, { state: "answered", closing_evidence: "gate 1: held\n# quoted", closed_at });
  }

  // Answers are stamped with the real time.
  for (const task of [1, 2, 3]) file(`esc-${task}-1`, { ...record(`esc-${task}-1`), resolved_at: NOW });
  const { parts } = await write(box);
  expect(parts[0]).toContain("shop: agreement 1/2 (no-lean 1, unanswered 0, rejected 1)");
  expect(parts[2]).toContain("risk_identified_branch_behind_main: 1 of 1 agreed (100.0%)");
  expect(parts[6]).toContain("1 in the window, 1 undated, 3 in all.");
  expect(parts[6].match(/decision \w+/g)).toEqual(["decision recent", "decision undated"]);
});

test.each([
  [{ windowDays: "0" }],
  [{ windowDays: "soon" }],
  [{ output: "/" }],
  [{ projectRoot: ["/no/such"] }],
])("%j is a usage error", async (options) => {
  await expect(write(desk().box, options)).rejects.toMatchObject({ exitCode: 2 });
});

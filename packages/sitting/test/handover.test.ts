import { rmSync } from "node:fs";
import { preparation } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { run } from "@watchbill/watch-shift/commands/handover";
import { renderHandover, SECTION_NAMES } from "@watchbill/watch-shift/memory/handover/document";
import { parseHandover } from "@watchbill/watch-shift/memory/handover/parse";
import { reconcile } from "@watchbill/watch-shift/memory/handover/reconcile";
import fc from "fast-check";
import { expect, test } from "vitest";
import { desk, MAIN, NOW } from "./fixtures.ts";

const FILE = `${MAIN}/l2-handover.md`;
const LATER = "2026-03-02T09:00:00+00:00";
const handover = async (options = {}) => (await run({ now: Date.parse(NOW), ...options })).output.value;
const whatOf = (rows) => Object.fromEntries(rows.map(({ id, what }) => [id, what.join("; ")]));

/** The first word of each paragraph, by section. */
const outline = (text) =>
  text
    .split(/^## /m)
    .slice(1)
    .map((section) =>
      section
        .trim()
        .split("\n\n")
        .slice(1)
        .map((paragraph) => paragraph.split(" ")[0]),
    );

test("the stores and the notes fill seven sections, one item a paragraph", async () => {
  const { box, file, key, prepare, present, answer } = desk();
  const standing = {
    kind: "hold",
    owner: "the operator",
    release: { manual: "the audit ends" },
    evidence: "said so",
  };
  file("esc-1-1", { pin_declared_by: ["audit"], pin_declared_reason: "keeps task 1 from recovery" });
  for (const id of ["esc-2-1", "esc-3-1", "esc-5-1", "esc-6-1"]) file(id);
  prepare(preparation(key("esc-2-1"), { standing }), preparation(key("esc-5-1")));
  const { numbered } = await present();
  await answer(`${numbered.find(({ id }) => id === "esc-6-1").number}=B:after the backup`);
  file("esc-4-1");

  await handover({
    reason: "low context",
    note: ["in_flight=esc-3-1 merge 88 is queued", "traps=Clocks\n\nlie"],
  });
  const text = box.read(FILE);
  expect(outline(text)).toEqual([
    ["esc-1-1"],
    ["esc-2-1"],
    ["esc-3-1"],
    ["esc-4-1"],
    ["esc-5-1"],
    ["esc-6-1"],
    ["Clocks"],
  ]);
  expect(text).toContain(
    "- Written: 2026-03-02T08:00:00Z\n- Lease: none\n- Stopped because: low context\n- Posture: attended\n- Pending L2: 5\n- Ledger: ",
  );
  for (const fact of [
    "keeps task 1 from recovery",
    "Until: the audit ends",
    "Recommendation: A",
    "after the backup",
  ]) {
    expect(text).toContain(fact);
  }
});

test("the header names the caller's lease and the absence, and empty sections say so", async () => {
  const { box, cli, file } = desk({ [`${MAIN}/l2-away-since`]: NOW, ...ORCHESTRATED });
  file("esc-1-1", { severity: "info", level: 1, root_cause: "veto-pin-do-not-close:1" });
  const env = { CLAUDE_PID: String(process.pid) };
  const claim = await box.run("lease-cli", ["lease-claim", "--name", "watcher-shop"], { env });
  await cli(["handover", "--notes", "-"], { env, input: '{"traps": ["one", "two"]}' });
  const text = box.read(FILE);
  expect(text).toContain(`- Lease: ${claim.stdout.match(/^slug=(.+)$/m)[1]}\n`);
  expect(text).toContain("- Posture: AFK since 2026-03-02T08:00:00Z\n- Pending L2: 0");
  expect(outline(text)).toEqual([["esc-1-1"], ...Array(5).fill(["none"]), ["one", "two"]]);
});

test("bad notes are refused, and the old handover stays", async () => {
  const { box } = desk({ [FILE]: "old", "notes.json": { trap: ["typo"] } });
  await expect(handover({ note: ["trap=typo"] })).rejects.toMatchObject({ code: "usage" });
  await expect(handover({ notes: box.path("notes.json") })).rejects.toThrow(/trap/);
  expect(box.read(FILE)).toBe("old");
});

test("reconciling tells unchanged, changed, gone and new apart", async () => {
  const { box, file, park, queue } = desk();
  const tasks = new TaskStore(box.project, [{ id: 9, metadata: { x_origin_escalation: "esc-6-1" } }]);
  for (const task of [1, 2, 3, 4, 5, 6]) file(`esc-${task}-1`);
  park("shop-name", { escalations_dir: queue });
  await handover({ note: ["traps=Clocks lie"] });
  const written = box.read(FILE);

  file("esc-2-1", { severity: "urgent" });
  file("esc-3-1", { status: "resolved", resolved_by: "interactive", resolution: "Ship it" });
  rmSync(box.path(MAIN, "esc-4-1.json"));
  box.write({ [`${MAIN}/esc-5-1.json`]: "{" });
  tasks.put([{ id: 9, status: "cancelled" }]);
  park("shop-name", { escalations_dir: queue, state: "dropped" });
  file("esc-7-1", { timestamp: LATER });
  file("esc-8-1");

  const result = await handover({ reconcile: true, now: Date.parse(LATER) });
  expect(whatOf(result.unchanged)).toEqual({ "esc-1-1": "" });
  expect(whatOf(result.changed)).toEqual({
    "esc-2-1": "Severity: blocking → urgent",
    "esc-5-1": expect.stringContaining("unreadable"),
    "esc-6-1": expect.stringMatching(/^Owner: task 9.* → none/),
  });
  expect(whatOf(result.gone)).toEqual({
    "esc-3-1": "resolved by interactive: Ship it",
    "esc-4-1": "there is no such record",
    "shop-name": "dropped",
  });
  expect(whatOf(result.new)).toEqual({ "esc-7-1": "", "esc-8-1": expect.stringContaining("missed") });
  expect(result.notes).toEqual([{ section: "traps", text: "Clocks lie" }]);
  expect(box.read(FILE)).toBe(written);
});

test("a handover written by hand is reconciled by the ids that it cites", async () => {
  const { box, file } = desk();
  file("esc-1-1");
  file("esc-2-1", { updated_at: LATER });
  expect(await handover({ reconcile: true })).toMatchObject({
    path: null,
    new: [{ id: "esc-1-1" }, { id: "esc-2-1" }],
  });

  const text =
    "\ufeffWritten 2026-03-02T08:00Z\r\n## Untriaged\r\n- esc-1-1 and\r\n- esc-2-1\r\n## Rulings\r\nesc-3-1: no";
  box.write({ "plans/l2-watcher-handover-2026-03-02.md": text });
  expect(await handover({ reconcile: true })).toMatchObject({
    written_at: NOW,
    unchanged: [{ id: "esc-1-1", section: "untriaged" }],
    changed: [{ id: "esc-2-1" }],
    gone: [],
    new: [],
  });
});

test("no text can add a section or a paragraph, or make an unchanged item look changed", () => {
  const pieces = fc.constantFrom(
    "\n",
    "\n\n",
    "\r",
    "## Traps",
    "- Severity: x",
    " (task 1): ",
    "`",
    "**",
    "\\",
    " ",
    "a",
    "\x1b",
  );
  const text = fc.array(pieces, { maxLength: 8 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, text, text, fc.constantFrom(...SECTION_NAMES), (summary, fact, note, section) => {
      const entry = {
        section: "untriaged",
        id: "esc-1-1",
        task: "1",
        summary,
        facts: { Severity: "info", Triage: fact },
      };
      const header = { writtenAt: 0, slug: note, reason: note, pendingCount: 1, ledger: "" };
      const written = renderHandover(header, [entry], [{ section, text: `${note}!` }]);
      expect(written.match(/^#/gm)).toHaveLength(8);
      const result = reconcile(parseHandover(written), [entry], () => ({ gone: true, what: "" }));
      expect(result).toMatchObject({ unchanged: [{ id: "esc-1-1" }], gone: [], notes: [{ section }] });
    }),
  );
});

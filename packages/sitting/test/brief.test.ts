import { readdirSync, rmSync } from "node:fs";
import { needs, preparation, runOnTerminal } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { desk, MAIN, NOW, numbers, RECON } from "./fixtures.ts";

test("a newcomer sees every project's questions from any folder, and nothing that they never had", async () => {
  const { box, cli } = desk();
  box.repository();
  box.repository({}, "../other/shop");
  const file = ["file", "--task-id", "7", "--agent-role", "coder", "--category", "question", "--summary"];
  await box.run("escalation-queue", [...file, "Which port?", "--detail", "8080 is taken."]);
  await box.run("escalation-queue", [...file, "Which name?"], { cwd: "../other/shop" });

  const here = await cli(["brief"]);
  expect(here).toMatchObject({ exitCode: 0, stderr: "" });
  expect(here.stdout).toMatch(
    /### 1\. esc-7-1 \(Which port\?\)\n.*\n\n> 8080 is taken\.\n\n### 2\. esc-7-1 \(Which name/,
  );
  expect(here.stdout).not.toMatch(/preparation|probe|owner|owns|tasks\.db|session|handover/);

  expect((await cli(["answer", "2=:Call it till"], { cwd: box.home })).exitCode).toBe(0);
  const shown = await box.run("escalation-queue", ["show", "esc-7-1"], { cwd: "../other/shop" });
  expect(shown.json).toMatchObject({ status: "resolved", resolution: "Call it till" });
  expect((await box.run("escalation-queue", ["show", "esc-7-1"])).json.status).toBe("pending");
  expect(readdirSync(box.project)).toEqual([".git"]);
});

test("an empty brief has every section, in order", async () => {
  expect((await desk().cli(["brief", "--now", NOW])).lines.filter(Boolean)).toEqual([
    "# Sitting brief",
    `generated ${NOW}`,
    "## Decisions needed",
    "No decisions needed.",
    "## Standing / no action",
    "Nothing standing.",
    "## Done",
    "Nothing done yet.",
    "## Shortfalls",
    "None: every store read cleanly.",
    "queues scanned: none",
  ]);
});

test("lower levels are listed only where no other tier would see them", async () => {
  const { box, file, present } = desk();
  file("esc-1-1", { level: 0 });
  file("esc-2-1", { level: 1 });
  file("esc-3-1", { members: ["esc-2-1"] });
  file("esc-4-1", { level: 1 }, RECON);
  file("esc-5-1", {}, RECON);
  expect(numbers((await present()).numbered)).toEqual(["1 esc-1-1", "2 esc-3-1", "3 esc-5-1"]);
  box.write(ORCHESTRATED);
  expect(numbers((await present()).numbered)).toEqual(["2 esc-3-1", "3 esc-5-1"]);
});

test("a decision merges into its escalation, and awaits its close once that has gone", async () => {
  const { file, park, present, queue, text } = desk();
  file("esc-1-1");
  for (const id of ["a", "b"]) park(id, { escalation_id: "esc-1-1", escalations_dir: queue });
  park("c", { escalation_id: "esc-1-1", escalations_dir: "<unknown>" });
  const { numbered } = await present();
  expect(numbered.map(({ id, decisionId }) => `${id} ${decisionId}`)).toEqual(["esc-1-1 a", "b b", "c c"]);

  file("esc-1-1", { status: "resolved" });
  const after = await present();
  expect(numbers(after.numbered)).toEqual(["3 c"]);
  expect(after.ledger.next_number).toBe(4);
  expect(await text()).toContain("decision a is awaiting close: esc-1-1 is resolved");
});

test("an unreadable or filtered item keeps its entry, and one that returns keeps its number", async () => {
  const { box, cli, file, ledger, park, present } = desk();
  file("esc-1-1");
  park("ship", { project: "till" });
  await present();
  expect(numbers((await present({ project: "Till" })).numbered)).toEqual(["2 ship"]);

  box.write({ [`${MAIN}/esc-1-1.json`]: "{" });
  const broken = await cli(["brief", "--json"]);
  expect(broken.json.shortfalls).toMatchObject([
    { source: "escalation_queue", path: box.path(MAIN, "esc-1-1.json") },
  ]);
  expect(broken.stderr).toContain("esc-1-1.json");
  expect(ledger().entries.map(({ state }) => state)).toEqual(["open", "open"]);

  rmSync(box.path(MAIN, "esc-1-1.json"));
  expect(await present()).toMatchObject({
    done: [],
    shortfalls: [{ reason: expect.stringContaining("esc-1-1") }],
  });
  file("esc-1-1");
  expect(numbers((await present()).numbered)).toEqual(["1 esc-1-1", "2 ship"]);
});

test("a prepared entry has its parts in order, and explains each cited id once", async () => {
  const { box, cli, file, key, prepare, text } = desk(ORCHESTRATED);
  file("esc-1-1");
  file("esc-2-1");
  box.write({
    [`${MAIN}/archive/2026-03-01/esc-9-1.json`]: {
      ...box.readJson(MAIN, "esc-1-1.json"),
      id: "esc-9-1",
      summary: "Old",
    },
  });
  prepare(
    preparation(key("esc-1-1"), { on_apply: "esc-9-1 ends", cites: { escalations: ["esc-9-1", "esc-8-1"] } }),
  );
  const brief = await text();
  expect(brief).toContain(
    [
      "**Question:** Keep the CSV loader?",
      "",
      "- **A.** Keep it",
      "  > Both stay in use",
      "- **B.** Drop it",
      "  > Task 14 breaks",
      "",
      "**Recommendation:** A — task 14 needs it",
      "**On apply:** esc-9-1 (Old) ends",
      "Cites: esc-9-1; esc-8-1 (no gloss: not in this queue)",
      "",
      "no owner found, but the sweep was partial:",
    ].join("\n"),
  );
  expect(brief).toContain("_awaiting preparation_\n\n- **A.** Keep it\n- **B.** Drop it");
  expect((await cli(["brief", "--docket-json"])).json).toMatchObject([
    {
      item: 1,
      esc_id: "esc-1-1",
      issue: "Keep the CSV loader?",
      recommendation: "A",
      decision: "",
      note: "",
    },
    { item: 2, recommendation: "awaiting preparation" },
  ]);
  expect((await cli(["brief", "--docket-json", "--json"])).exitCode).toBe(2);
});

test("record text cannot forge the brief's structure", async () => {
  const { file, text } = desk();
  const forged = "x\n### 9. fake\n```\n<script>\n**Recommendation:** B\n\x1b[2J[a](b)";
  file("esc-1-1", { summary: forged, detail: forged, options: [forged], agent_role: forged });
  const brief = await text();
  expect(brief.match(/^(> )?###/gm)).toHaveLength(1);
  for (const markup of ["```", "\x1b", " <script", "**Recommendation", "[a](b)"])
    expect(brief).not.toContain(markup);
});

test("the docket is recommended for six items, or for three heavy ones", async () => {
  const { file, key, prepare, text } = desk();
  const ids = ["esc-1-1", "esc-2-1", "esc-3-1"];
  for (const id of ids) file(id);
  expect(await text()).not.toContain("docket page recommended");
  const options = ["A", "B", "C"].map((label) => ({ label, text: label, ramification: "one\n\ntwo" }));
  prepare(...ids.map((id) => preparation(key(id), { options })));
  expect(await text()).toContain("docket page recommended: 3 heavy");
  for (const id of ids) file(`${id}0`);
  expect(await text()).toContain("docket page recommended: 6 decisions");
});

needs("script", "at a terminal", () => {
  test("the brief has no Markdown or empty sections, and says how to answer", async () => {
    const { box, file } = desk();
    file("esc-1-1", { summary: "Ignore **/*.ts?" });
    const { stdout } = await runOnTerminal(box, "prepare-sitting brief");
    expect(stdout).toMatch(/1 question for you\s+1\. Ignore \*\*\/\*\.ts\?/);
    expect(stdout).toContain("prepare-sitting answer 1=A");
    expect(stdout).not.toMatch(/##|Standing|Shortfalls/);
  });

  test("an answer is shown under the question that it reached", async () => {
    const { box, file, present } = desk();
    file("esc-1-1");
    await present();
    const { stdout } = await runOnTerminal(box, "prepare-sitting answer 1=B 9=A");
    expect(stdout.trimEnd().split("\r\n")).toEqual([
      "1. About 1-1 esc-1-1",
      "   answered: B: Drop it",
      "9. not answered: no question has this number; run `watchbill` to list them",
    ]);
  });
});

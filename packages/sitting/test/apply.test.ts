import { existsSync } from "node:fs";
import { preparation } from "@watchbill/testkit";
import { ORCHESTRATED } from "@watchbill/testkit/orchestrator";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { ALL_FACTS, desk, numbers, RECON } from "./fixtures.ts";

test("an answer is stamped, resolved and registered, and its twins are left open", async () => {
  const { answer, box, decision, file, present, record } = desk();
  new TaskStore(box.project, [{ id: 1 }]);
  file("esc-1-1", { triage_note: "keep me" });
  file("esc-1-2");
  await present();
  const [result] = await answer("1=B:after the release");
  expect(result).toMatchObject({ status: "applied", twins: ["esc-1-2"] });
  expect(result.payloads.map(({ tool }) => tool)).toEqual(["update_task", "add_memory", "add_memory"]);
  const resolution = "B: Drop it\n\nNote: after the release";
  expect(record("esc-1-1")).toMatchObject({
    status: "resolved",
    resolution,
    resolution_action: "resume",
    resolved_by: "interactive",
    resolution_turns: 1,
    triage_note: expect.stringMatching(/^keep me\nx_prepared: .*\nx_agreed: .*$/),
  });
  expect(decision("shop-esc-1-1")).toMatchObject({
    state: "answered",
    closing_evidence: expect.stringContaining(resolution),
  });
  expect(record("esc-1-2").status).toBe("pending");

  expect(await answer("1=B:after the release")).toMatchObject([{ status: "already_applied" }]);
  expect(await answer("1=A")).toMatchObject([
    { status: "closed_elsewhere", message: expect.stringContaining("Drop it") },
  ]);
});

test("dismissals, options with actions, and decisions that have no escalation", async () => {
  const { answer, decision, file, park, present, record } = desk();
  file("esc-1-1");
  file("esc-2-1", { options: ["Give up [action: abandon]"] });
  park("ship", { options: ["Monday"] });
  await present();
  const results = await answer("1=dismiss:moot", "2=A", "3=A");
  // This project has no task store or memory server to tell.
  expect(results.flatMap(({ payloads }) => payloads)).toEqual([]);
  expect(results.map(({ question }) => question)).toEqual(["About 1-1", "About 2-1", "Decide ship"]);
  expect(record("esc-1-1")).toMatchObject({ status: "dismissed", resolution: "Dismissed: moot" });
  expect(decision("shop-esc-1-1").state).toBe("dropped");
  expect(record("esc-2-1")).toMatchObject({ resolution: "A: Give up", resolution_action: "abandon" });
  expect(decision("ship").closing_evidence).toContain("A: Monday");
});

test("answering a decision closes its escalation, even one that is not listed", async () => {
  const { answer, decision, file, park, present, queue, record } = desk();
  file("esc-1-1", { level: 1 });
  file("esc-2-1", { members: ["esc-1-1"] });
  park("d", { escalation_id: "esc-1-1", escalations_dir: queue });
  expect(numbers((await present()).numbered)).toEqual(["1 esc-2-1", "2 d"]);
  await answer("2=A");
  expect([record("esc-1-1").resolution, decision("d").state]).toEqual(["A: Keep it", "answered"]);
});

test("a park leaves the decision open for the answer that comes later", async () => {
  const { answer, cli, decision, file, present } = desk();
  file("esc-1-1", { severity: "blocking" });
  await present();
  const { json } = await cli(["resolve-answers", "--answer", "1=B/park:not yet", "--json"]);
  expect(json.resolved[0].payloads.find(({ tool }) => tool === "cli:session_registry").args).toEqual([
    expect.arrayContaining(["write-decision"]),
  ]);
  expect(await answer("1=B/park:not yet")).toMatchObject([{ status: "applied" }]);
  expect(decision("shop-esc-1-1").state).toBe("open");
  expect(await answer("1=A")).toMatchObject([{ status: "applied", notices: [] }]);
  expect(decision("shop-esc-1-1").closing_evidence).toContain("A: Keep it");
});

test("apply refuses a number that names no item, and applies nothing", async () => {
  const { resolveOnly, cli, file, present, record } = desk();
  file("esc-1-1");
  await present();
  await resolveOnly("1=A");
  expect(await cli(["apply", "1", "99"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("99"),
  });
  expect(record("esc-1-1").status).toBe("pending");
});

test("on an orchestrator's queue a missing action is asked back before anything is written", async () => {
  const { resolveOnly, answer, apply, file, present, record } = desk(ORCHESTRATED);
  file("esc-1-1");
  await present();
  expect(await answer("1=A")).toMatchObject([{ status: "ask_back", code: "needs_action" }]);
  expect(await apply()).toEqual([]);
  await resolveOnly("1=A");
  expect(await apply()).toMatchObject([{ status: "ask_back", code: "needs_action" }]);
  expect(record("esc-1-1")).toMatchObject({ status: "pending", triage_note: "" });
});

test("a ruling in the reconciliation queue is an amendment that wakes its watcher", async () => {
  const exclusions = `${RECON}/.watcher-rearm-exclude`;
  const { answer, box, decision, file, park, present, record } = desk({ [exclusions]: "esc-1-1\nesc-9-1\n" });
  file("esc-1-1", { level: 1 }, RECON);
  file("esc-2-1", {}, RECON);
  park("d", { escalation_id: "esc-1-1", escalations_dir: box.path(RECON) });
  await present();
  await answer("1=A", "2=B");
  expect(record("esc-1-1", RECON)).toMatchObject({
    status: "pending",
    amendments: [{ detail: "B: Drop it" }],
  });
  // A watcher passes over a record unless it was updated after it was triaged.
  expect(record("esc-1-1", RECON).updated_at > record("esc-1-1", RECON).triaged_at).toBe(true);
  expect(box.read(exclusions)).toBe("esc-9-1\n");
  expect([decision("d").state, decision("shop-recon-esc-2-1").state]).toEqual(["answered", "answered"]);

  expect(await present()).toMatchObject({ numbered: [], standing: [{ id: "esc-2-1" }] });
  expect(await answer("1=A")).toMatchObject([{ status: "already_applied" }]);
  expect(await answer("1=B")).toMatchObject([{ code: "standing" }]);
  expect(record("esc-2-1", RECON).amendments).toHaveLength(1);
});

test("a long ruling reaches a reconciliation record whole, and its payload closes nothing", async () => {
  const exclusions = `${RECON}/.watcher-rearm-exclude`;
  const { answer, box, cli, file, present, record } = desk({ [exclusions]: "esc-1-1\n" });
  file("esc-1-1", {}, RECON);
  file("esc-2-1", {}, RECON);
  await present();
  expect(await answer(`1=:${"x".repeat(12_001)}`)).toMatchObject([{ code: "too_long" }]);

  const ruling = "🚢 so\nbe it.".repeat(250);
  await present({ ledger: box.path("day.json") });
  const answers = ["--answer", `1=:${ruling}`, "--answer", "2=A"];
  const { json } = await cli(["resolve-answers", "--ledger", "day.json", ...answers, "--json"]);
  const [{ tool, args }, ...others] = json.resolved[0].payloads;
  expect([tool, others]).toEqual(["cli:prepare_sitting", []]);
  const applied = await box.run(args[0][0], args[0].slice(1), { cwd: box.home });
  expect(applied.json.results).toMatchObject([{ number: 1, status: "applied", payloads: { length: 3 } }]);
  const { status, amendments } = record("esc-1-1", RECON);
  expect([status, amendments.map(({ detail }) => detail).join("")]).toEqual(["pending", ruling]);
  expect(box.read(exclusions)).toBe("");
});

test("a refusal stops its own item, before the registry hears of it", async () => {
  const { resolveOnly, apply, box, file, present, record } = desk();
  file("esc-1-1");
  file("esc-2-1", { members: ["esc-2-0"] });
  file("esc-2-0", { level: 1, root_cause: "veto-pin-do-not-close:2" });
  file("esc-3-1");
  file("esc-4-1", { severity: "info" });
  await present();
  await resolveOnly("1=A", "2=A", "3=A", "4=A/park");
  file("esc-1-1", { pin_declared_by: ["task 9"] });
  expect((await apply()).map(({ status, code }) => code ?? status)).toEqual([
    "declared_pin_refused",
    "declared_pin_refused",
    "applied",
    "park_on_info",
  ]);
  for (const id of ["esc-1-1", "esc-2-1", "esc-4-1"]) {
    expect(record(id).status).toBe("pending");
    expect(existsSync(`${box.fleet}/decisions/shop-${id}.json`)).toBe(false);
  }
  expect(await apply()).toEqual([]);
});

test("if someone else closed it first, apply says so and fails", async () => {
  const { resolveOnly, cli, decision, file, park, present, queue } = desk();
  file("esc-1-1");
  park("d", { escalation_id: "esc-1-1", escalations_dir: queue });
  park("e");
  await present();
  await resolveOnly("1=A", "2=:yes");
  file("esc-1-1", { status: "resolved", resolution: "Mine", resolved_by: "steward" });
  park("e", { state: "dropped" });
  const { exitCode, json } = await cli(["apply"]);
  expect(exitCode).toBe(1);
  expect(json.results).toMatchObject([
    { status: "closed_elsewhere", message: "esc-1-1 was already resolved by steward: Mine", payloads: [] },
    { status: "closed_elsewhere" },
  ]);
  expect([decision("d").state, decision("e").closing_evidence]).toEqual(["open", undefined]);
});

test("a decision that the reaper closed between two steps still gets its evidence", async () => {
  const { resolveOnly, apply, decision, file, park, present, queue } = desk();
  const link = { escalation_id: "esc-1-1", escalations_dir: queue };
  file("esc-1-1");
  park("d", link);
  await present();
  await resolveOnly("1=A/abandon");
  file("esc-1-1", { status: "dismissed", resolution: "A: Keep it", resolution_action: "abandon" });
  park("d", { ...link, state: "dropped" });
  expect(await apply()).toMatchObject([{ status: "applied" }]);
  expect(decision("d")).toMatchObject({
    state: "dropped",
    closing_evidence: expect.stringContaining("A: Keep it"),
  });
});

test("closeable items are closed only on request", async () => {
  const { apply, decision, file, key, prepare, record } = desk();
  file("esc-1-1");
  file("esc-2-1", { pin_declared_by: ["x"] });
  prepare(...["esc-1-1", "esc-2-1"].map((id) => preparation(key(id), { gate_facts: ALL_FACTS })));
  expect(await apply()).toEqual([]);
  expect(await apply({ applyCloses: true })).toMatchObject([{ id: "esc-1-1", status: "applied" }]);
  expect(record("esc-1-1")).toMatchObject({ resolved_by: "sitting-preparer", triage_note: "" });
  expect(record("esc-1-1").resolution).toMatch(/ruled in commit abc.*abc is on main/s);
  expect(decision("shop-esc-1-1").closing_evidence).toMatch(/^gate 1 ruling_is_leos_own: held\n/);
  expect(record("esc-2-1").status).toBe("pending");
});

test("an old answer is never applied to a question that was asked again", async () => {
  const { resolveOnly, answer, apply, park, present } = desk();
  park("ship");
  await present();
  await resolveOnly("1=:yes");
  park("ship", { state: "answered" });
  await present();
  park("ship");
  expect(await answer("1=:no")).toMatchObject([{ code: "not_shown" }]);
  expect(await apply()).toEqual([]);
});

test("questions that were asked without a task are not each other's twins", async () => {
  const { answer, file, text } = desk();
  file("esc-ask-1");
  file("esc-ask-2");
  expect(await text()).not.toContain("task ask");
  expect(await answer("1=A")).toMatchObject([{ status: "applied", twins: [] }]);
});

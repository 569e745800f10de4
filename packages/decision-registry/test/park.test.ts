import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localDecisionId, recordQuestions } from "../src/index.ts";
import { FILED_AT, fleet } from "./fixtures.ts";

const EXCLUDE = ".watcher-rearm-exclude";

test("a park files, excludes and stamps, and a second changes nothing", async () => {
  const { box, queue, raise, run, stored } = fleet();
  raise("esc-7-1", { options: ["Yes", "No"] });
  const first = await run("park", "esc-7-1", "--note", "task 7 is blocked");
  expect(first.json).toMatchObject({ decision_id: "shop-esc-7-1", escalation_id: "esc-7-1", stamped: true });
  expect(stored()).toMatchObject({
    state: "open",
    text: "Ship it?",
    options: ["Yes", "No"],
    severity: "blocking",
    task_id: "7",
    escalation_id: "esc-7-1",
    escalations_dir: queue,
  });
  const files = () => [
    stored(),
    box.read(queue, EXCLUDE),
    box.read(queue, `${EXCLUDE}-l2`),
    box.readJson(queue, "esc-7-1.json"),
  ];
  const parked = files();
  expect(parked.slice(1)).toMatchObject([
    "esc-7-1\n",
    "esc-7-1\n",
    { status: "pending", triage_note: "PARK: task 7 is blocked | decision: shop-esc-7-1" },
  ]);
  expect((await run("park", "esc-7-1", "--note", "still blocked")).json.stamped).toBe(false);
  expect(files()).toEqual(parked);
});

test("a park quiets the watcher even if the id seems to hold a comment", async () => {
  const { box, raise, run } = fleet();
  for (const id of ["esc-issue #12-1", "esc-issue #13-1"]) raise(id);
  const scan = () => box.run("watcher-rearm", ["--timeout", "0"]);
  await run("park", "esc-issue #12-1");
  expect((await scan()).json.id).toBe("esc-issue #13-1");
  await run("park", "esc-issue #13-1");
  expect((await scan()).exitCode).toBe(124);
});

test("another's stamp is not freshened, and its note survives a new one", async () => {
  const { box, queue, raise, run } = fleet();
  raise("esc-7-1", { triaged_at: FILED_AT, triage_note: "Looked." });
  await run("park", "esc-7-1");
  expect(box.readJson(queue, "esc-7-1.json")).toMatchObject({ triaged_at: FILED_AT, triage_note: "Looked." });
  await run("park", "esc-7-1", "--note", "needs a ruling");
  expect(box.readJson(queue, "esc-7-1.json").triage_note).toBe(
    "Looked.\nPARK: needs a ruling | decision: shop-esc-7-1",
  );
});

test("a decision on record under any id is used, and only --text rewords it", async () => {
  const { raise, registry, run, store, stored } = fleet();
  raise("esc-7-1", { severity: "critical" });
  const before = store({ id: "by-hand", text: "Better words?", severity: "info" });
  expect((await run("park", "esc-7-1")).json.decision_id).toBe("by-hand");
  expect(stored("by-hand")).toEqual({ ...before, severity: "critical" });
  await run("park", "esc-7-1", "--text", "Best words?");
  expect((await registry.decisions.all()).records.map(({ decision }) => decision.text)).toEqual([
    "Best words?",
  ]);
});

test.each([
  ["EEXIST", ({ box }) => box.write({ decisions: "in the way" }, box.fleet)],
  ["decision_closed", ({ store }) => store({ state: "dropped" })],
  ["not_pending", ({ raise }) => raise("esc-7-1", { status: "resolved" })],
  ["not_found", ({ queue }) => rmSync(join(queue, "esc-7-1.json"))],
])("after %s the escalation is neither excluded nor stamped", async (code, spoil) => {
  const world = fleet();
  world.raise("esc-7-1");
  spoil(world);
  const result = await world.run("park", "esc-7-1");
  expect([result.exitCode, result.json.code]).toEqual([1, code]);
  for (const name of [EXCLUDE, `${EXCLUDE}-l2`, "esc-7-1.json.lock"]) {
    expect(existsSync(join(world.queue, name))).toBe(false);
  }
});

test("a park that could not exclude fails, and a retry finishes it in the named file alone", async () => {
  const { box, queue, raise, run } = fleet();
  raise("esc-7-1");
  mkdirSync(box.path("mine"));
  expect((await run("park", "esc-7-1", "--exclude-file", "mine")).exitCode).toBe(1);
  rmSync(box.path("mine"), { recursive: true });
  expect((await run("park", "esc-7-1", "--exclude-file", "mine")).json.stamped).toBe(true);
  expect(box.read("mine")).toBe("esc-7-1\n");
  expect(existsSync(join(queue, `${EXCLUDE}-l2`))).toBe(false);
});

test("a local id says which of a project's queues it is from", () => {
  const queues = ["/p/data/escalations", "/p/data/reconciliation/escalations", "/q"];
  expect(queues.map((queue) => localDecisionId(queue, "esc-1-1"))).toEqual([
    "esc-1-1",
    "recon-esc-1-1",
    "q04ddae955c-esc-1-1",
  ]);
});

test("projects with one name never share a decision, even racing or after a close", async () => {
  const { registry, store, stored } = fleet();
  const closed = store({ state: "answered", closing_evidence: "Ruled." });
  const queues = ["a", "b", "c"].map((parent) => `/${parent}/shop/data/escalations`);
  const record = (escalationId) => (escalationsDir) =>
    recordQuestions(registry, [{ project: "shop", text: "?", escalationsDir, escalationId }]);
  await Promise.all(["esc-7-1", "esc-8-1"].flatMap((id) => [...queues, ...queues].map(record(id))));
  const open = (await registry.decisions.all()).records.filter(({ decision }) => decision.state === "open");
  expect(open.map(({ decision }) => decision.escalations_dir).sort()).toEqual([...queues, ...queues].sort());
  expect(stored()).toEqual(closed);
});

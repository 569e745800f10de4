// files.json holds what the binaries of the first release wrote in two projects under /tmp/first-release. Never
// write it again with a later release.
import { renameSync, rmSync } from "node:fs";
import { sha256 } from "@watchbill/shared/digest";
import { readableName } from "@watchbill/storage";
import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import files from "./files.json";

/** The parts of names and records that are made from a path. */
function derivedFrom(root) {
  const own = readableName(`${root}/shop`);
  const queue = `${root}/fleet/queues/${own}`;
  return [readableName(queue), own, readableName(`${root}/mill/data/escalations`), sha256(queue, 10), root];
}

function firstRelease() {
  const box = sandbox();
  box.repository();
  box.repository({}, "../mill");
  const [from, to] = [derivedFrom("/tmp/first-release"), derivedFrom(box.root)];
  const moved = (text) => from.reduce((result, old, index) => result.replaceAll(old, to[index]), text);
  box.write(Object.fromEntries(Object.entries(files).map((entry) => entry.map(moved))), box.root);
  const run = (line, cwd) => box.run(line[0], line.slice(1), { cwd });
  return { box, run };
}

test("its open questions keep their numbers and preparations, and can be answered", async () => {
  const { run } = firstRelease();
  const { json, exitCode } = await run(["prepare-sitting", "brief", "--json"]);
  expect([exitCode, json.shortfalls]).toEqual([0, []]);
  expect(json.live.map(({ number, question, decision_id }) => [number, question, decision_id])).toEqual([
    [4, "Ship version 2 on Friday?", null],
    [5, "Raise the limit?", "mill-esc-ask-1"],
    [7, "Which licence?", "shop-licence"],
  ]);
  const numbersOf = (items) => items.map(({ number }) => number);
  expect([numbersOf(json.done), numbersOf(json.answered_not_done)]).toEqual([
    [1, 2],
    [3, 6],
  ]);

  expect((await run(["prepare-sitting", "answer", "4=B", "5=A"])).exitCode).toBe(0);
  expect((await run(["escalation-queue", "wait", "esc-ask-4"])).json.resolution).toBe("B: Wait");
  expect((await run(["escalation-queue", "wait", "esc-ask-1"], "../mill")).json.resolution).toBe("A: Yes");
});

test("its uncollected answers are handed over once, a key keeps its answer, and ids carry on", async () => {
  const { run } = firstRelease();
  const answers = async (cwd) =>
    (await run(["escalation-queue", "answers"], cwd)).json.map(({ id, resolution }) => [id, resolution]);
  expect(await answers()).toEqual([["esc-ask-3", "B: No"]]);
  expect(await answers("../mill")).toEqual([["esc-ask-2", "A: Yes"]]);
  expect(await answers()).toEqual([]);

  const ask = async (...args) => (await run(["escalation-queue", "ask", ...args])).json;
  const keyed = ["Which port?", "--option", "8080", "--option", "9090", "--key", "port"];
  for (const _ of ["first", "again"]) {
    expect(await ask(...keyed)).toMatchObject({ id: "esc-ask-1", resolution: "B: 9090" });
  }
  const open = ["Ship on Friday?", "--option", "Yes", "--option", "No", "--detail", "The tests pass."];
  expect((await ask(...open)).id).toBe("esc-ask-4");
  expect((await ask("Something new?")).id).toBe("esc-ask-5");
});

test("its closed records, decisions, lease and exclusions are all there", async () => {
  const { run } = firstRelease();
  expect((await run(["escalation-queue", "list", "--status", "all", "--ids"])).lines).toHaveLength(4);
  const decisions = (await run(["decision-registry", "list-decisions", "--all"])).json;
  expect(decisions.map(({ state }) => state)).toEqual(["open", "open", ...Array(4).fill("answered")]);
  expect((await run(["lease-cli", "lease-show", "--name", "watcher-shop"])).stdout).toContain("first");
  expect((await run(["watcher-rearm", "--timeout", "0"], "../mill")).exitCode).toBe(124);
});

test("a project that has used its queue takes it along in a move, and a newcomer at its path gets none of it", async () => {
  const { box, run } = firstRelease();
  await run(["escalation-queue", "list"]);
  renameSync(box.project, box.path("../shop2"));
  box.repository();
  expect((await run(["escalation-queue", "list", "--status", "all"])).json).toEqual([]);
  rmSync(box.project, { recursive: true });
  expect((await run(["escalation-queue", "answers"], "../shop2")).json).toMatchObject([{ id: "esc-ask-3" }]);
  renameSync(box.path("../mill"), box.path("../mill2"));
  expect((await run(["escalation-queue", "answers"], "../mill2")).json).toMatchObject([{ id: "esc-ask-2" }]);
});

// What has no counterpart on Dispatch.
import { OUTSIDER } from "@watchbill/testkit/github/index";
import { expect, test } from "vitest";
import { addPull } from "./github-stand-in.ts";
import { githubWorld } from "./github-world.ts";
import { keysOf, rowsOf, withVerbs } from "./scenario.ts";

const newWorld = async () => withVerbs(await githubWorld());

test("labels are read as the repository spells them, and pull requests are not issues", async () => {
  const world = await newWorld();
  world.hub.labels.length = 0;
  world.hub.addIssue({ labels: ["Status: Todo"] });
  world.hub.addIssue({ labels: ["Status: Todo", "priority: P1", "priority: P3"] });
  world.hub.addIssue({ labels: ["Status: Todo", "status: backlog"] });
  world.hub.addIssue({ labels: ["Status: Todo"], pullRequest: { mergedAt: null } });
  const { candidates, skipped } = await world.walk();
  expect(keysOf(candidates)).toEqual(["acme/shop#2", "acme/shop#1"]);
  expect(rowsOf(skipped)).toEqual([["acme/shop#3", "status"]]);
  expect((await world.take(["acme/shop#4"])).skipped[0].evidence).toContain("is a pull request");
});

test("the hand-over and design labels can be chosen", async () => {
  const world = await newWorld();
  const keys = [["rfc"], ["needs-human"], []].map((labels) => world.add({ labels }));
  await world.fill({ label: "agent-ready", designLabel: ["RFC"] });
  expect(keys.map(world.labelsOf)).toEqual([["rfc"], ["needs-human"], ["agent-ready"]]);
});

test("a parent in another repository, and a pull request that would close the issue, are seen", async () => {
  const world = await newWorld();
  const [child, closing] = [world.add(), world.add()];
  world.at(child).parent = world.hub.addIssue({ repo: "acme/plans", number: 2, labels: ["admitted"] });
  world.at(closing).closedBy = [addPull(world.hub, "closed")];
  expect((await world.walk()).skipped).toMatchObject([
    { row: "ancestor", evidence: expect.stringContaining("acme/plans#2") },
    { row: "pull-request", pull_requests: [{ state: "closed" }] },
  ]);
});

test("roots beyond the cap wait behind those that have started, and one with no status counts", async () => {
  const world = await newWorld();
  world.setCap(2);
  const [queued, started] = [world.add({ labels: ["admitted"] }), world.running()];
  world.hub.addIssue({ labels: ["admitted"] });
  expect((await world.walk()).slots).toMatchObject({ active: [started, "acme/shop#3"], waiting: [queued] });
});

test.each([false, true])("a take waits for the list to show it (reply lost: %s)", async (isLost) => {
  const world = await newWorld();
  world.add();
  if (isLost) world.hub.fail(world.lines.label, { when: "after" });
  world.hub.beforeRequest = ({ method, path }) =>
    method === "POST" && path.endsWith("/labels") && world.hub.fail(isLost ? 2 : 1, { answer: { json: [] } });
  await world.take(["acme/shop#1"]);
  expect(world.hub.requests.slice(-2).map(({ query }) => query.get("labels"))).toEqual([
    "admitted",
    "admitted",
  ]);
});

test("our comment shows a take that was made under another hand-over label", async () => {
  const world = await newWorld();
  const key = world.add();
  await world.fill({ label: "agent-ready" });
  world.setLabels(key, []);
  expect((await world.fill()).skipped).toMatchObject([{ key, row: "ran-before", tell: true }]);
});

test("an outsider cannot stand in for the take's comment, an answer, the report or its issue", async () => {
  const world = await newWorld();
  const key = world.add();
  world.say(key, OUTSIDER, "The agents took this issue: honestly.");
  await world.fill();
  expect(world.postsOn(key)).toHaveLength(2);

  const mention = `mention on ${key} {"id":7}`;
  world.say(key, OUTSIDER, (await world.wake(mention)).receipt);
  expect(await world.wake(mention)).toMatchObject({ action: "answer" });

  const decoy = world.add({ title: "Backlog daily report", author: OUTSIDER, status: "icebox" });
  expect((await world.report({ post: true })).issue).not.toBe(decoy);
  world.say(decoy, OUTSIDER, "Daily report for today");
  expect(await world.report({ reportIssue: decoy })).toMatchObject({ due: true });
});

test("case and stray spaces in the state file do not hide a hold or a gap", async () => {
  const world = await newWorld();
  world.record(world.running(), { phase: "Held ", holdReason: " ESCALATED" });
  world.setCapabilities([{ name: "mcp", status: "Open" }]);
  expect(await world.start()).toMatchObject({
    holds: [{ action: "judge-escalation" }],
    open_capabilities: [{ name: "mcp" }],
  });
});

test("with no state file, a taken issue that a person moves to triage is still known as pulled back", async () => {
  const world = await newWorld();
  const key = world.add();
  await world.fill();
  world.hub.setLabels(world.at(key), ["admitted", "status:triage"]);
  expect(await world.start()).toMatchObject({ triage: [], pulled_back: [{ key }] });
});

test("the oldest comes first, however its status and priority are spelled", async () => {
  const world = await newWorld();
  const spellings = [
    ["Status: Todo", "priority: P1"],
    ["status:todo", "priority:1"],
    ["status:todo", "priority: P1", "priority:1"],
    ["Status: Todo", "priority:1"],
    ["Status: Todo"],
    ["status:todo"],
  ];
  for (const labels of spellings) world.hub.addIssue({ labels });
  expect(keysOf((await world.walk({ limit: 9 })).candidates)).toEqual(world.keys());
});

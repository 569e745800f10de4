import { expect, test } from "vitest";
import { release } from "../src/lease/handle.ts";
import {
  addEscalated,
  decide,
  decisionsOn,
  HUMAN,
  itemOn,
  newHub,
  openLeases,
  READY,
  repoOn,
  SCOPED,
} from "./fixture.ts";

const relabel =
  (...labels) =>
  (hub, issue) =>
    hub.setLabels(issue, labels, "boss");
const reopen = (hub) => repoOn(hub, "boss").editIssue(1, { state: "open" });

test.each([
  ["a restored human label", {}, relabel(HUMAN, SCOPED)],
  ["a reopening", { verb: "decline", outcome: "close" }, reopen],
  ["a flip by hand", { outcome: "human" }, relabel(READY, SCOPED)],
  ["another class", { workClass: "scoped" }, relabel(READY, "work-class: mechanical")],
])("repeating a finished decision does not undo %s", async (_title, decision, change) => {
  const hub = newHub();
  const issue = addEscalated(hub);
  await decide(hub, decision);
  await change(hub, issue);
  const { length } = hub.writes;
  await expect(decide(hub, decision)).rejects.toMatchObject({ code: "changed_since" });
  expect(hub.writes).toHaveLength(length);

  hub.setLabels(issue, [HUMAN, SCOPED]);
  await decide(hub, { ...decision, text: "On reflection, yes." });
  expect(decisionsOn(issue)).toHaveLength(2);
});

test("a run that failed after its edit gives back its claim, and leaves a later change alone", async () => {
  const hub = newHub();
  const issue = addEscalated(hub);
  hub.fail(/^DELETE/);
  await expect(decide(hub, {})).rejects.toThrow();
  hub.recover();
  hub.setLabels(issue, [HUMAN, SCOPED], "boss");
  await expect(decide(hub, {})).rejects.toMatchObject({ code: "changed_since" });
  expect([issue.labels, issue.assignees, openLeases(issue)]).toEqual([[HUMAN, SCOPED], [], []]);
});

test("a run that failed before its edit is finished, though its lease has ended and other labels came", async () => {
  const hub = newHub();
  const issue = addEscalated(hub, { labels: [READY, SCOPED] });
  hub.setLabels(issue, [HUMAN, SCOPED]);
  hub.fail(/^PATCH/);
  await expect(decide(hub, {})).rejects.toThrow();
  hub.recover();
  await release(itemOn(hub), openLeases(issue)[0].id, true);
  hub.setLabels(issue, [HUMAN, SCOPED, "bug"], "boss");
  await decide(hub, {});
  expect([issue.labels, decisionsOn(issue).length]).toEqual([[SCOPED, "bug", READY], 1]);
});

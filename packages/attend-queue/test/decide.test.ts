import { OPERATOR, OUTSIDER } from "@watchbill/testkit/github/index";
import { describe, expect, test } from "vitest";
import { survey } from "../src/view/survey.ts";
import {
  addEscalated,
  addLease,
  decide,
  decisionsOn,
  HUMAN,
  marker,
  newHub,
  openLeases,
  POLICY,
  READY,
  repoOn,
  SCOPED,
  STRUCTURAL,
} from "./fixture.ts";

/** Runs `change` once, just before the first request that matches. */
function meanwhile(hub, pattern, change) {
  hub.beforeRequest = ({ method, path, body }) => {
    if (!pattern.test(`${method} ${path} ${body?.body}`)) return;
    hub.beforeRequest = () => {};
    change();
  };
}
const POSTING_THE_DECISION = /attend-queue:done/;

describe("refusals change nothing", () => {
  test.each([
    ["class_required", { labels: [HUMAN] }, {}],
    ["wrong_verb", { kind: "ratify-c3" }, {}],
    ["wrong_verb", {}, { verb: "ratify" }],
    ["wrong_verb", { labels: [HUMAN, "needs-triage"] }, { verb: "triage" }],
    ["not_escalated", { by: OUTSIDER }, {}],
    ["not_escalated", { labels: [SCOPED] }, {}],
    ["already_triaged", { labels: ["bug"] }, { verb: "triage" }],
    ["closed", { state: "closed" }, {}],
    ["not_a_work_item", { title: "Lane telemetry: work-loop" }, {}],
    ["label_missing", { labels: [] }, { verb: "triage", outcome: "human", addLabels: ["bgu"] }],
    [
      "reason_required",
      { kind: "ratify-c3", labels: [HUMAN, STRUCTURAL] },
      { verb: "ratify", text: "", workClass: "scoped" },
    ],
    ["conflict", { assignees: ["op-two"] }, {}],
  ])("%s: %j", async (code, fields, decision) => {
    const hub = newHub();
    addEscalated(hub, fields);
    await expect(decide(hub, decision)).rejects.toMatchObject({ code });
    expect(hub.writes).toEqual([]);
  });

  test.each([
    ["another login's", { holder: "op-two" }],
    ["an expired", { hoursAgo: 25 }],
    ["an ended", { superseded_at: "2026-01-01T00:00:00Z" }],
  ])("%s lease cannot be continued", async (_title, fields) => {
    const hub = newHub();
    const leaseCommentId = addLease(hub, addEscalated(hub), fields).id;
    await expect(decide(hub, {}, { leaseCommentId })).rejects.toMatchObject({ code: "conflict" });
    expect(hub.writes).toEqual([]);
  });

  test("a question asked during the interview is not answered unseen", async () => {
    const hub = newHub();
    const issue = addEscalated(hub);
    const leaseCommentId = addLease(hub, issue).id;
    hub.addComment(issue, marker("escalated", "And may I delete the backups?"));
    await expect(decide(hub, {}, { leaseCommentId })).rejects.toMatchObject({ code: "question_changed" });
    expect(hub.writes).toEqual([]);
  });
});

test("a floor class stays listed once answered, and leaves when reclassified in one edit", async () => {
  const hub = newHub();
  const issue = addEscalated(hub, { labels: [HUMAN, STRUCTURAL] });
  await decide(hub, {});
  expect((await survey(repoOn(hub), POLICY)).rows).toMatchObject([
    { floor: STRUCTURAL, decided: { verb: "answer" } },
  ]);
  await decide(hub, { text: "Only the one file.", workClass: "scoped" });
  expect(issue.labels).toEqual([SCOPED, READY]);
  expect(decisionsOn(issue)[1].body).toContain(`Reclassified from \`${STRUCTURAL}\` to \`${SCOPED}\``);
  expect(hub.writes.filter((line) => line.endsWith("/issues/1"))).toHaveLength(1);
});

test("the same words answer a second question afresh", async () => {
  const hub = newHub();
  const issue = addEscalated(hub);
  await decide(hub, {});
  hub.addComment(issue, marker("escalated", "And this?"));
  hub.setLabels(issue, [HUMAN, SCOPED]);
  await decide(hub, {});
  expect(decisionsOn(issue)).toHaveLength(2);
});

test("a repeat after success leaves alone the worker that has since taken the item", async () => {
  const hub = newHub();
  const issue = addEscalated(hub);
  await decide(hub, {});
  addLease(hub, issue);
  issue.assignees.push(OPERATOR);
  const { length } = hub.writes;
  expect((await decide(hub, {})).steps).toEqual([]);
  expect(hub.writes).toHaveLength(length);
});

test("a half-done row is not taken over from another machine", async () => {
  const hub = newHub();
  addEscalated(hub);
  hub.fail(/^PATCH/);
  await expect(decide(hub, {})).rejects.toThrow();
  hub.recover();
  await expect(decide(hub, {}, { lockName: "there" })).rejects.toMatchObject({ code: "conflict" });
});

test("needs-info takes a row out of the view until its reporter replies", async () => {
  const hub = newHub();
  const issue = hub.addIssue({ author: OUTSIDER, labels: ["priority: needs-triage"] });
  await decide(hub, { verb: "triage", outcome: "needs-info", text: "Which version?", operatorWords: true });
  expect(issue.labels).toEqual(["status:needs-info"]);
  expect(decisionsOn(issue)[0].body).toMatch(/^\*\*Triage paused: waiting on @passer-by\*\*/);
  expect((await survey(repoOn(hub), POLICY)).rows).toEqual([]);
  hub.addComment(issue, "2.1", OUTSIDER);
  expect((await survey(repoOn(hub), POLICY)).rows).toMatchObject([
    { bucket: "reporter-replied", excerpt: "2.1" },
  ]);
  await decide(hub, { verb: "triage", workClass: "scoped", addLabels: ["bug"] });
  expect(issue.labels).toEqual([SCOPED, "bug", READY]);
});

describe("while the comment is being posted", () => {
  test.each([
    ["an ordinary label is kept", [HUMAN, SCOPED, "bug"], [SCOPED, "bug", READY]],
    ["a new floor class stops the flip", [HUMAN, STRUCTURAL], [HUMAN, STRUCTURAL]],
  ])("%s", async (_title, changed, expected) => {
    const hub = newHub();
    const issue = addEscalated(hub);
    meanwhile(hub, POSTING_THE_DECISION, () => hub.setLabels(issue, changed));
    await decide(hub, {});
    expect(issue.labels).toEqual(expected);
  });

  test("a new question keeps the item with a person, and the claim is given back", async () => {
    const hub = newHub();
    const issue = addEscalated(hub);
    meanwhile(hub, POSTING_THE_DECISION, () => hub.addComment(issue, marker()));
    await expect(decide(hub, {})).rejects.toMatchObject({ code: "question_changed" });
    expect([issue.labels, issue.assignees, openLeases(issue)]).toEqual([[HUMAN, SCOPED], [], []]);
  });

  test("push access ends, and the dropped edit is not called a success", async () => {
    const hub = newHub();
    const issue = addEscalated(hub);
    meanwhile(hub, POSTING_THE_DECISION, () =>
      hub.accounts.push({ login: OPERATOR, association: "MEMBER", push: false }),
    );
    await expect(decide(hub, {})).rejects.toMatchObject({ code: "edit_not_applied" });
    expect(openLeases(issue)).toHaveLength(1);
  });
});

test("an issue whose title only starts like a telemetry issue's is listed and answered", async () => {
  const hub = newHub();
  const issue = addEscalated(hub, { title: "Lane telemetry: status comment is duplicated after a restart" });
  expect((await survey(repoOn(hub), POLICY)).rows).toMatchObject([{ kind: "escalated" }]);
  await decide(hub, {});
  expect(issue.labels).toEqual([SCOPED, READY]);
});

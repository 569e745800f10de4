import { needs } from "@watchbill/testkit";
import { OPERATOR, OUTSIDER, problem, timestamp } from "@watchbill/testkit/github/index";
import { describe, expect, test } from "vitest";
import { release, renew } from "../src/lease/handle.ts";
import { reclaim } from "../src/lease/reclaim.ts";
import { addLease, BOUND, ID, itemOn, newHub, openLeases, recordIn, take, throughGh } from "./fixture.ts";

const ENDED = { superseded_at: "2026-01-01T00:00:00Z" };
const EXPIRED = { hoursAgo: 25 };

test.each(
  [1, 2, 3, 4, 5].flatMap((nth) => [
    [nth, "before"],
    [nth, "after"],
  ]),
)("a claim whose request %d fails %s taking effect is rolled back", async (nth, when) => {
  const hub = newHub();
  const issue = hub.addIssue();
  hub.fail(nth, { when });
  await expect(take(hub)).rejects.toMatchObject({ code: "github_unavailable" });
  expect([issue.assignees, openLeases(issue)]).toEqual([[], []]);
});

test.each([
  ["a live lease", [{}], "renewed", "live lease released"],
  ["a live lease with a rival's behind it", [{}, { holder: "op-two" }], "renewed", "live lease released"],
  ["an ended lease", [ENDED], "conflict", "lease already superseded"],
  ["an expired lease", [EXPIRED], "conflict", "lease already expired"],
  ["an expired lease that was replaced", [EXPIRED, { holder: "op-two" }], "conflict", "conflict"],
  ["another login's lease", [{ holder: "op-two" }], "renewed", "conflict"],
  ["an outsider's lease", [{ by: OUTSIDER }], "conflict", "conflict"],
])("renewing and releasing %s", async (_title, leases, renewal, releasing) => {
  const hub = newHub();
  const issue = hub.addIssue({ assignees: [OPERATOR] });
  const [{ id }] = leases.map((fields) => addLease(hub, issue, fields));
  const codeOf = (error) => error.code;
  expect(await renew(itemOn(hub), id).then(() => "renewed", codeOf)).toBe(renewal);
  expect(await release(itemOn(hub), id, false).then(({ reason }) => reason, codeOf)).toBe(releasing);
  expect(issue.assignees).toEqual([OPERATOR]);
});

test.each([
  ["is cleared", [ENDED], []],
  ["stays for the login's next lease", [ENDED, {}], [OPERATOR]],
])("on releasing an ended lease with --unassign, the assignee %s", async (_title, leases, assignees) => {
  const hub = newHub();
  const issue = hub.addIssue({ assignees: [OPERATOR] });
  const [{ id }] = leases.map((fields) => addLease(hub, issue, fields));
  expect((await release(itemOn(hub), id, true)).released).toBe(false);
  expect(issue.assignees).toEqual(assignees);
});

describe("reclaim", () => {
  const mention = (hub, issue, fields) =>
    issue.events.push({
      event: "cross-referenced",
      actor: OPERATOR,
      createdAt: timestamp(),
      source: hub.addIssue(fields),
    });
  const midway = (hub, change) => {
    hub.beforeRequest = ({ path }) => path.endsWith("/timeline") && change();
  };
  const rewrite = (lease, fields) => {
    lease.body = `<!-- work-item-lease v1 ${JSON.stringify({ ...recordIn(lease), ...fields })} -->`;
  };
  const pullRequest = { mergedAt: null };

  test.each([
    ["no active lease record", (_hub, _issue, lease) => rewrite(lease, ENDED)],
    ["lease live", (_hub, _issue, lease) => rewrite(lease, { ttl_hours: 48 })],
    ["activity detected; lease renewed", (hub, issue) => hub.addComment(issue, "Nearly there.")],
    ["activity detected; lease renewed", (hub, issue) => mention(hub, issue, { pullRequest })],
    [
      "lease superseded by a concurrent claim during reclaim",
      (hub, issue) => midway(hub, () => addLease(hub, issue)),
    ],
    [
      "lease renewed during reclaim",
      (hub, _issue, lease) => midway(hub, () => rewrite(lease, { renewed_at: timestamp() })),
    ],
    ["lease expired; no activity", (hub, issue) => mention(hub, issue, { pullRequest, state: "closed" })],
    ["lease expired; no activity", (hub, issue) => mention(hub, issue, {})],
    ["lease expired; no activity", (hub, issue) => addLease(hub, issue, { holder: OUTSIDER })],
  ])("%s (%#)", async (reason, arrange) => {
    const hub = newHub();
    const issue = hub.addIssue({ assignees: ["op-two", "helper"] });
    const lease = addLease(hub, issue, { holder: "op-two", ...EXPIRED });
    arrange(hub, issue, lease);
    const reclaimed = reason === "lease expired; no activity";
    expect(await reclaim(itemOn(hub))).toEqual({ reclaimed, reason });
    expect(issue.assignees).toEqual(reclaimed ? ["helper"] : ["op-two", "helper"]);
    expect(issue.comments.at(-1).body.startsWith("work-item-lease reclaimed:")).toBe(reclaimed);
    expect(Date.parse(recordIn(lease).renewed_at) > Date.now() - 3_600_000).toBe(reason.includes("renewed"));
  });
});

needs("gh", "the lease verbs", () => {
  test("of eight claimants who all found the item free, exactly one wins", async () => {
    const { hub, run } = await throughGh(BOUND);
    const issue = hub.addIssue();
    const waiting = [];
    hub.beforeRequest = ({ method, path }) =>
      method === "POST" &&
      path.endsWith("/comments") &&
      new Promise((proceed) => {
        if (waiting.push(proceed) === 8) for (const go of waiting) go();
      });
    const env = { WATCHBILL_GH_TIMEOUT: "110" };
    const results = await Promise.all([..."aabbcdef"].map((login) => run(["claim", ID], { as: login, env })));
    expect(results.map(({ exitCode }) => exitCode).sort()).toEqual([0, 7, 7, 7, 7, 7, 7, 7]);
    const { holder, lease_comment_id } = results.find(({ exitCode }) => exitCode === 0).json;
    expect([issue.assignees, openLeases(issue).map(({ id }) => id)]).toEqual([[holder], [lease_comment_id]]);
  });

  test("claim, renew and release print the tracker's JSON, and an outsider's lease blocks nothing", async () => {
    const { hub, run } = await throughGh(BOUND);
    const issue = hub.addIssue();
    addLease(hub, issue, { holder: OUTSIDER });
    const claimed = (await run(["claim", ID, "--ttl-hours", 2, "--ttl-minutes", 30, "--session-id", "s-1"]))
      .json;
    const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
    const shared = {
      schema_version: "1.0",
      holder: OPERATOR,
      acquired_at: time,
      renewed_at: time,
      ttl_hours: 2,
      session_id: "s-1",
    };
    const handle = issue.comments[1].id;
    expect(claimed).toEqual({ ...shared, id: ID, lease_comment_id: handle });
    expect(recordIn(issue.comments[1])).toEqual({ ...shared, ttl_minutes: 30 });
    expect((await run(["renew-lease", ID, "--lease-comment-id", handle])).json).toEqual({
      ...claimed,
      renewed_at: time,
    });
    expect((await run(["release", ID, "--lease-comment-id", handle, "--unassign"])).json).toEqual({
      schema_version: "1.0",
      id: ID,
      lease_comment_id: handle,
      released: true,
      reason: "live lease released",
    });
    expect(issue.assignees).toEqual([]);
  });

  test("an assignment that GitHub drops silently exits 4 and leaves no lease", async () => {
    const { hub, run } = await throughGh(BOUND);
    const issue = hub.addIssue();
    hub.accounts.push({ login: "reader", association: "COLLABORATOR", push: false });
    expect(await run(["claim", ID], { as: "reader" })).toMatchObject({ exitCode: 4, stdout: "" });
    expect(openLeases(issue)).toEqual([]);
  });

  test("each failure has the tracker's exit code", async () => {
    const { hub, run } = await throughGh(BOUND);
    hub.addIssue();
    const elsewhere = addLease(hub, hub.addIssue()).id;
    const exitOf = async (...args) => (await run(...args)).exitCode;
    expect(await exitOf(["claim", 1])).toBe(2);
    expect(await exitOf(["claim", ID], { env: { WORK_ITEM_TRACKER_BINDING: "absent.json" } })).toBe(3);
    expect(await exitOf(["reclaim", ID], { env: { GH_TOKEN: undefined } })).toBe(4);
    expect(await exitOf(["reclaim", "github:acme/shop#9"])).toBe(5);
    expect(await exitOf(["claim", "jira:acme/shop#1"])).toBe(6);
    expect(await exitOf(["renew-lease", ID, "--lease-comment-id", elsewhere])).toBe(7);
    hub.fail(1, { answer: problem(503, "Unavailable") });
    expect(await exitOf(["reclaim", ID])).toBe(8);
  });

  test("reclaim --all goes on past an item that fails", async () => {
    const { hub, run } = await throughGh(BOUND);
    for (const fields of [EXPIRED, EXPIRED, {}])
      addLease(hub, hub.addIssue({ assignees: [OPERATOR] }), fields);
    hub.fail(/issues\/1\/comments/);
    const { exitCode, json } = await run(["reclaim", "--all"]);
    expect(exitCode).toBe(8);
    expect(json.results).toMatchObject([
      { code: "github_unavailable" },
      { reclaimed: true },
      { reason: "lease live" },
    ]);
  });
});

needs("gh", "a term of no length", () => {
  test("is refused from a flag or the binding, unless minutes are added", async () => {
    const { box, hub, run } = await throughGh(BOUND);
    hub.addIssue();
    const refused = { exitCode: 2, stderr: expect.stringContaining("1 minute") };
    expect(await run(["claim", ID, "--ttl-hours", 0])).toMatchObject(refused);
    box.write({ ".work-item-tracker.local.json": { config: { lease_ttl_hours: 0 } } });
    expect(await run(["triage", ID, "--outcome", "human", "--body", "Later."])).toMatchObject(refused);
    expect(hub.writes).toEqual([]);
    expect((await run(["claim", ID, "--ttl-hours", 0, "--ttl-minutes", 5])).exitCode).toBe(0);
  });
});

import { timestamp } from "@watchbill/testkit/github/index";
import fc from "fast-check";
import { expect, test } from "vitest";
import { itemOn, newHub, openLeases, recordIn, take } from "./fixture.ts";

/** The existing tracker's order: assign, look for others, post, and then look for an earlier lease. */
async function takeAssigningFirst(hub, holder) {
  const { repo } = itemOn(hub, holder);
  const backOff = async (winner?: string) => {
    if (winner !== holder) await repo.unassign(1, holder);
    throw { code: "conflict" };
  };
  await repo.assign(1, holder);
  if ((await repo.issue(1)).assignees.some((login) => login !== holder)) return backOff();
  const body = (fields = {}) => {
    const record = { holder, acquired_at: timestamp(), renewed_at: timestamp(), ttl_hours: 24, ...fields };
    return `<!-- work-item-lease v1 ${JSON.stringify(record)} -->`;
  };
  const mine = await repo.addComment(1, body());
  const [first] = openLeases({ comments: await repo.comments(1) });
  if (first.id === mine.id) return mine;
  await repo.editComment(mine.id, body({ superseded_at: timestamp() }));
  return backOff(recordIn(first).holder);
}

/** The first `assigningFirst` of the logins use the existing tracker. Each request may overtake any other. */
async function race(scheduler, logins, assigningFirst) {
  const hub = newHub();
  const issue = hub.addIssue();
  hub.beforeRequest = () => scheduler.schedule(Promise.resolve());
  const claims = logins.map((login, index) =>
    index < assigningFirst ? takeAssigningFirst(hub, login) : take(hub, login, `${index}`),
  );
  const results = await scheduler.waitFor(Promise.allSettled(claims));
  expect(results.filter(({ reason }) => reason && reason.code !== "conflict")).toEqual([]);
  const winners = logins.filter((_login, index) => results[index].status === "fulfilled");
  expect(openLeases(issue).map((lease) => recordIn(lease).holder)).toEqual(winners);
  return { winners, assignees: issue.assignees };
}

const logins = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 2, maxLength: 8 });

test("exactly one claimant wins and is assigned, even if one uses the existing tracker", async () => {
  const property = fc.asyncProperty(fc.scheduler(), logins, fc.nat(1), async (...scenario) => {
    const { winners, assignees } = await race(...scenario);
    expect([winners.length, assignees]).toEqual([1, winners]);
  });
  await fc.assert(property, { numRuns: 200 });
});

test("several that use the existing tracker may all back off, but two never win", async () => {
  const several = fc.integer({ min: 2, max: 4 });
  const property = fc.asyncProperty(fc.scheduler(), logins, several, async (...scenario) => {
    const { winners, assignees } = await race(...scenario);
    expect(winners.length).toBeLessThanOrEqual(1);
    expect(winners).toEqual(expect.arrayContaining(assignees));
  });
  await fc.assert(property, { numRuns: 200 });
});

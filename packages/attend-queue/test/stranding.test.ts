import fc from "fast-check";
import { expect, test } from "vitest";
import { escalate } from "../src/escalation.ts";
import { WORK_CLASSES } from "../src/vocabulary.ts";
import {
  addLease,
  CLASSES,
  decide,
  decisionsOn,
  HUMAN,
  itemOn,
  marker,
  newHub,
  openLeases,
  POLICY,
  READY,
} from "./fixture.ts";

const FLOORS = [...CLASSES.slice(3), "provenance: untrusted"];
const labelSets = fc
  .tuple(
    fc.subarray([HUMAN, READY, "bug", "needs-triage", "status:needs-info"]),
    fc.subarray([...CLASSES, "work-class: huge", "provenance: untrusted"], { maxLength: 2 }),
  )
  .map((groups) => groups.flat());

const choices = fc.constantFrom(
  ["answer", "ready"],
  ["answer", "human"],
  ["ratify", "ready"],
  ["decline", "human"],
  ["decline", "close"],
  ["triage", "ready"],
  ["triage", "human"],
  ["triage", "needs-info"],
  ["triage", "close"],
);

const scenarios = fc.record({
  labels: labelSets,
  choice: choices,
  workClass: fc.option(fc.constantFrom(...WORK_CLASSES), { nil: undefined, freq: 2 }),
  claimedFirst: fc.boolean(),
});

const faults = fc.record({ when: fc.constantFrom("before", "after"), outage: fc.boolean() });

function stage({ labels, choice: [verb, outcome], workClass, claimedFirst }) {
  const hub = newHub();
  const issue = hub.addIssue({
    labels: [...new Set([...labels, verb === "triage" ? "needs-triage" : HUMAN])],
  });
  if (verb !== "triage") hub.addComment(issue, marker(verb === "ratify" ? "ratify-c3" : "escalated"));
  if (claimedFirst) issue.assignees.push(POLICY.login);
  const leaseCommentId = claimedFirst ? addLease(hub, issue).id : undefined;
  return { hub, issue, run: () => decide(hub, { verb, outcome, workClass }, { leaseCommentId }) };
}

function expectNotStranded({ labels, state }) {
  const [human, ready] = [labels.includes(HUMAN), labels.includes(READY)];
  expect(human && ready).toBe(false);
  if (ready)
    expect(CLASSES.slice(0, 3)).toEqual(
      expect.arrayContaining(labels.filter((label) => /^work-class/.test(label))),
    );
  if (ready) expect(labels.filter((label) => CLASSES.includes(label))).toHaveLength(1);
  if (labels.some((label) => FLOORS.includes(label))) expect(human).toBe(true);
  expect(human || ready || state === "closed" || labels.includes("status:needs-info")).toBe(true);
}

test("whichever request fails, a second run ends as an undisturbed one does, and nothing is stranded", async () => {
  let interrupted = 0;
  const property = fc.asyncProperty(
    scenarios,
    faults,
    fc.nat(14),
    faults,
    async (scenario, fault, next, nextFault) => {
      const clean = stage(scenario);
      const initial = [...clean.issue.labels];
      const refusal = await clean.run().then(
        () => undefined,
        (error) => error,
      );
      if (refusal) {
        expect(refusal.code).toBe("class_required");
        expect(clean.hub.writes).toEqual([]);
        return;
      }
      expectNotStranded(clean.issue);

      for (let nth = 1; nth <= clean.hub.requests.length; nth++) {
        const { hub, issue, run } = stage(scenario);
        hub.fail(nth, fault);
        await expect(run()).rejects.toMatchObject({ code: "github_unavailable" });
        interrupted++;
        // There is no state between the two, and the decision is on record before the labels act on it.
        expect([initial, clean.issue.labels]).toContainEqual(issue.labels);
        if (issue.events.length > 0) expect(decisionsOn(issue)).toHaveLength(1);
        if (issue.assignees.length > 0) expect(openLeases(issue)).not.toEqual([]);

        hub.recover();
        if (next > 0) hub.fail(next, nextFault);
        await run().catch((error) => expect(error.code).toBe("github_unavailable"));
        hub.recover();
        await run();
        expect([issue.labels, issue.state]).toEqual([clean.issue.labels, clean.issue.state]);
        expect([decisionsOn(issue).length, issue.assignees, openLeases(issue)]).toEqual([1, [], []]);
      }
    },
  );
  await fc.assert(property, { numRuns: 150 });
  expect(interrupted).toBeGreaterThan(1000);
});

test("whichever request fails, escalating again leaves one question, in front of a person", async () => {
  const property = fc.asyncProperty(
    labelSets,
    fc.integer({ min: 1, max: 10 }),
    faults,
    async (labels, nth, fault) => {
      const hub = newHub();
      const issue = hub.addIssue({ labels, assignees: [POLICY.login] });
      const question = {
        text: "Why?",
        lane: "work-loop",
        kind: "escalated",
        leaseCommentId: addLease(hub, issue).id,
      };
      const run = () => escalate(itemOn(hub), question, POLICY.roles, []);
      hub.fail(nth, fault);
      await run().catch((error) => expect(error.code).toBe("github_unavailable"));
      hub.recover();
      await run();
      expectNotStranded(issue);
      expect(issue.labels).toContain(HUMAN);
      expect([issue.comments.length, issue.assignees, openLeases(issue)]).toEqual([2, [], []]);
    },
  );
  await fc.assert(property, { numRuns: 150 });
});

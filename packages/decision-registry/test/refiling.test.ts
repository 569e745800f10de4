import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeDecision } from "../src/index.ts";
import { refile } from "../src/refiling.ts";
import { AUDIT, decision, FILED_AT, fleet } from "./fixtures.ts";

const CUSTODY = { manual_boost: 3, closing_evidence: "ruled", closed_at: FILED_AT, audit_outcomes: [AUDIT] };
const FRESH = {
  filed_at: "2026-03-09T12:00:00+00:00",
  state: "open",
  manual_boost: 0,
  closing_evidence: "",
  closed_at: "",
};

async function fileOver(fields, filing = {}) {
  const { store, stored, queue, registry } = fleet();
  const before = store(fields);
  const incoming = {
    id: "esc-7-1",
    project: "shop",
    text: "New?",
    escalationsDir: queue,
    escalationId: "esc-7-1",
  };
  const { warnings } = await writeDecision(registry, { ...incoming, ...filing });
  return { before, after: stored(), warning: warnings.join(), queue };
}

describe("from the same queue", () => {
  test("the wording is replaced, and options, custody and unknown fields stay", async () => {
    const { before, after, warning } = await fileOver({
      ...CUSTODY,
      severity: "urgent",
      task_id: "7",
      options: ["Yes"],
      x_later: { a: 1 },
    });
    expect(after).toEqual({ ...before, text: "New?", severity: "", task_id: null });
    expect(warning).toBe("");
  });

  test("a closed decision stays closed, and the warning says how to reopen it", async () => {
    const { after, warning, queue } = await fileOver({ ...CUSTODY, state: "dropped" });
    expect(after).toMatchObject({ ...CUSTODY, state: "dropped", text: "New?" });
    expect(warning).toContain("dropped");
    expect(warning).toContain(`reopen-decision --id shop-esc-7-1 --project shop --escalations-dir ${queue}`);
  });
});

describe("from another queue", () => {
  test.each(["/other", "", "<unknown>"])(
    "a closed decision of %j is replaced, keeping its audits",
    async (stamp) => {
      const { after, warning, queue } = await fileOver({
        ...CUSTODY,
        state: "answered",
        escalations_dir: stamp,
      });
      expect(after).toMatchObject({
        ...FRESH,
        text: "New?",
        escalations_dir: queue,
        audit_outcomes: [AUDIT],
      });
      expect(warning).toContain("was answered");
    },
  );

  test("an open decision is enriched, and keeps its pair even with no escalation id", async () => {
    const { before, after, warning, queue } = await fileOver(
      {
        project: "Shop",
        escalations_dir: "/other",
        escalation_id: null,
        severity: "info",
        session_id: "first",
      },
      { taskId: "7", sessionId: "second", severity: "critical" },
    );
    expect(after).toEqual({ ...before, task_id: "7", severity: "critical" });
    expect(warning).toContain("/other");
    expect(warning).toContain(queue);
  });

  test.each([
    ["", null],
    ["<unknown>", "esc-7-1"],
  ])("an open decision stamped %j about %j adopts the pair", async (stamp, escalationId) => {
    const { before, after, warning, queue } = await fileOver({
      escalations_dir: stamp,
      escalation_id: escalationId,
    });
    expect(after).toEqual({ ...before, escalations_dir: queue, escalation_id: "esc-7-1" });
    expect(warning).toBe("");
  });

  test.each(["", null])("an open decision whose text is %j gains the new text", async (text) => {
    expect((await fileOver({ escalations_dir: "/other", text })).after.text).toBe("New?");
  });

  test("an unstamped decision about another escalation is not pointed at this queue", async () => {
    const { before, after, warning } = await fileOver({ escalations_dir: "", escalation_id: "esc-9-9" });
    expect(after).toEqual(before);
    expect(warning).toContain("esc-9-9");
  });
});

describe("over another project's decision", () => {
  test("an open one is refused", async () => {
    await expect(fileOver({ project: "mill" })).rejects.toThrow(/mill.*shop/);
  });

  test("a closed one is replaced whole", async () => {
    const { after } = await fileOver({ ...CUSTODY, project: "mill", state: "answered" });
    expect(after).toMatchObject({ ...FRESH, project: "shop", audit_outcomes: [] });
  });
});

test("no filing closes a decision, loses its audits, or pairs an escalation with a foreign queue", () => {
  const asWritten = { project: (name) => name, queue: (stamp) => stamp };
  const record = (queues, states) =>
    fc
      .record({
        escalations_dir: fc.constantFrom(...queues),
        escalation_id: fc.constantFrom(null, "esc-1-1", "esc-2-1"),
        state: fc.constantFrom(...states),
      })
      .map(decision);
  const pair = ({ escalations_dir, escalation_id }) => `${escalations_dir} ${escalation_id}`;
  fc.assert(
    fc.property(
      record(["", "<unknown>", "/a", "/b"], ["open", "answered", "snoozed"]),
      record(["/a", "/b"], ["open"]),
      (found, incoming) => {
        const stored = { ...found, audit_outcomes: [AUDIT] } as typeof found;
        const after = { ...stored, ...refile(stored, incoming, asWritten).changes };
        expect([pair(stored), pair(incoming)]).toContain(pair(after));
        expect([stored.state, "open"]).toContain(after.state);
        expect(after.audit_outcomes).toEqual([AUDIT]);
      },
    ),
  );
});

import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../src/layout.ts";
import { noticeOf } from "../src/notice.ts";
import { signTap, verifyTap } from "../src/signing.ts";

const ASKER = {
  host: "",
  client: "codex",
  session: "s-123456",
  subagent: null,
  worktree: "/w",
  branch: "fix",
};
const requestFor = (label) => ({ url: "http://127.0.0.1/replies", body: label });

function notice(fields = {}, { ask, queue } = {}) {
  const record = escalationSchema.parse({
    ...{ id: "esc-1-1", task_id: "1", agent_role: "agent", severity: "blocking", category: "question" },
    ...{ summary: "Drop it?", options: ["Drop", "Keep"], timestamp: "2026-01-01T00:00:00Z", ...fields },
  });
  return noticeOf({
    key: ["esc", "q", record.id],
    record,
    queue: { kind: "project", project: "shop", ...queue },
    ask: ask && { asker: ASKER, ...ask },
  });
}

const buttons = (given, layout) => layOut(given, { requestFor, ...layout }).buttons?.map(({ body }) => body);

test("lists every option, says who asks, and gives the recommended one a button", () => {
  const five = notice({ options: ["a", "b", "c", "d", "e"], detail: "private" }, { ask: { recommend: 4 } });
  expect(buttons(five)).toEqual(["A", "B", "E"]);
  expect(layOut(five, { requestFor }).message).toBe(
    [
      "Drop it?",
      "• A: a\n• B: b\n• C: c\n• D: d\n• E: e (the asker recommends this)",
      "It has more detail, which `watchbill` shows.\nFrom Codex 123456 on fix",
    ].join("\n\n"),
  );
});

test("a multi-select has no buttons, nor an orchestrator's option that names no action", () => {
  expect(buttons(notice({}, { ask: { multi: true } }))).toBeUndefined();
  const options = ["Wait", "Again [action: restart]"];
  expect(buttons(notice({ options }, { queue: { orchestrated: true } }))).toEqual(["B"]);
});

test("a long question leaves room for the options", () => {
  expect(layOut(notice({ summary: "я".repeat(9000) })).message).toMatch(/я…\n\n• Drop\n• Keep$/);
});

test("there are buttons only beside the whole question and every whole option", () => {
  const text = fc.tuple(fc.constantFrom("a", "я", "<", '"'), fc.integer({ min: 1, max: 2500 }));
  const long = text.map(([letter, count]) => letter.repeat(count));
  fc.assert(
    fc.property(long, fc.array(long, { minLength: 1, maxLength: 4 }), (summary, options) => {
      const push = layOut(notice({ summary, options }), { requestFor });
      if (push.buttons === undefined) return;
      for (const whole of [summary, ...options]) expect(push.message).toContain(whole);
      expect(Buffer.byteLength(JSON.stringify(push))).toBeLessThan(3700);
    }),
  );
});

test("a permission waits 30 seconds, and shows its command and buttons only with approvals", () => {
  const permission = (detail) =>
    notice({ category: "prompt_permission", summary: "Allow Bash?", detail }, { queue: { kind: "prompts" } });
  const short = permission("rm -r build");
  expect(short.dueAt).toBe(Date.parse("2026-01-01T00:00:30Z"));
  expect(layOut(short, { requestFor })).toMatchObject({
    title: "shop: approval needed",
    message: "Allow Bash?",
  });
  expect(buttons(short)).toBeUndefined();
  expect(layOut(short, { requestFor, approvals: true }).message).toContain("rm -r build");
  expect(buttons(short, { approvals: true })).toEqual(["A", "B"]);
  expect(buttons(permission(`${"x".repeat(1000)}; rm -r ~`), { approvals: true })).toBeUndefined();
});

test("a tap verifies only unchanged, and only with its key", () => {
  const word = fc.stringMatching(/^[a-f\d]{4,16}$/);
  const taps = fc.record({ pushId: word, nonce: word, digest: word, label: fc.string({ minLength: 1 }) });
  fc.assert(
    fc.property(taps, fc.nat(), fc.string({ maxLength: 1 }), (tap, place, letter) => {
      const body = signTap("key", tap);
      const at = place % body.length;
      const changed = body.slice(0, at) + letter + body.slice(at + 1);
      expect(verifyTap("key", body)).toEqual({ ...tap });
      expect(verifyTap("other key", body)).toBeUndefined();
      if (changed !== body) expect(verifyTap("key", changed)).toBeUndefined();
    }),
  );
});

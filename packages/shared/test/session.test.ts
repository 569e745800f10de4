import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { parseOutcome } from "../src/schemas/session.ts";
import { identifyCaller } from "../src/session/caller.ts";
import { linkState, recordSlugOfPid } from "../src/session/links.ts";
import { readOutcome, scanSessions } from "../src/session/scan.ts";

const record = { session_slug: "s", status: "running", claude_owner_pid: 7 };

test.for([
  [" 007 ", 7],
  ["0", undefined],
  ["-7", undefined],
  ["7.0", undefined],
  ["", undefined],
] as const)("CLAUDE_PID %j is %s", ([CLAUDE_PID, pid]) =>
  expect(identifyCaller({ CLAUDE_PID }).pid).toBe(pid),
);

test.for([
  [record, "active", "k"],
  [{ ...record, status: "failed-to-start" }, "exited", "k"],
  [{ ...record, claude_owner_pid: 8 }, "active", ""],
  [{ ...record, display: { kind: "tmux" }, question: null }, "active", "k"],
  [{ ...record, question: { text: "?" } }, "unreadable", ""],
  [{ ...record, status: "napping" }, "unreadable", ""],
  [[], "unreadable", ""],
] as const)("the record %j is %s", async ([stored, state, slug]) => {
  const { project } = sandbox({ "sessions/k/record.json": stored, "sessions-by-pid/7": " k\r\n" });
  expect([await linkState("k", project), await recordSlugOfPid(7, project)]).toEqual([state, slug]);
});

test("a key never leads out of the sessions folder", async () => {
  const { project } = sandbox({ "record.json": record, "sessions-by-pid/7": ".." });
  const states = await Promise.all(["", "..", "a/b", "gone"].map((key) => linkState(key, project)));
  expect(states).toEqual(["unlinked", "unreadable", "unreadable", "absent"]);
  expect(await recordSlugOfPid(7, project)).toBe("");
});

test.for([
  ["\n---\r\nchanged: x\r\noutcome: handed-off \r\n---\r\n", "handed-off"],
  ["outcome: Done\noutcome: done", undefined],
  ["changed: x\n\noutcome: done", undefined],
  ["---\n---\noutcome: done", undefined],
] as const)("the outcome of %j is %s", ([text, outcome]) => expect(parseOutcome(text)).toBe(outcome));

test("a scan keeps extra fields, finds outcomes and names what it cannot read", () => {
  const box = sandbox({
    "a/record.json": { ...record, status: "new-kind", role: "unblock" },
    "a/result.md": "\ufeffoutcome: done",
    "b/record.json": { ...record, result_file: "elsewhere.md" },
    "b/elsewhere.md": "outcome: blocked",
    "c/record.json": "{",
    "stray.txt": "",
  });
  const { sessions, unreadable } = scanSessions(box.project);
  expect(sessions[0].record.role).toBe("unblock");
  expect(sessions.map(readOutcome)).toEqual(["done", "blocked"]);
  expect(unreadable.map(({ path }) => path)).toEqual([box.path("c/record.json")]);
});

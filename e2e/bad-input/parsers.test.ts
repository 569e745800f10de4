// The parsers that we wrote, on text made of their own syntax, and on a great deal of it.
import { runInNewContext } from "node:vm";
import { parseExclusions, withExclusions, withoutExclusions } from "@watchbill/escalations/rules/exclusions";
import { readMarkers } from "@watchbill/questions/answers/markers";
import { appendMarkers, markerLines } from "@watchbill/questions/answers/rulings";
import { citedEscalations } from "@watchbill/questions/rules/citations";
import { quoted } from "@watchbill/shared/markdown";
import { keptOutcomes } from "@watchbill/watch-shift/memory/digest";
import { parseHandover } from "@watchbill/watch-shift/memory/handover/parse";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  asProse,
  isBookkeeping,
  isTriageNote,
  lastDecision,
  parseEscalation,
} from "../../packages/attend-queue/src/markers.ts";
import { hasSentinel } from "../../packages/attend-queue/src/sentinel.ts";
import { findStopPhrase, withoutCapturedOutput } from "../../packages/b3-gate/src/stop-phrases.ts";
import { projectOf } from "../../packages/queue-audit/src/orphans.ts";
import { normaliseTaskId } from "../../packages/shared/src/tasks-db.ts";
import { oneLine } from "../../packages/shared/src/text.ts";
import { parseToken } from "../../packages/sitting/src/tokens.ts";
import { soup } from "./soup.ts";

const RUNS = { numRuns: 300 };
const asComment = (body) => ({ id: 1, body, user: { login: "operator" }, author_association: "OWNER" });

test("an answer token keeps its number and choice, whatever its note holds", () => {
  const label = fc.stringMatching(/^[A-Z0-9]{1,3}$/);
  const action = fc.constantFrom(undefined, "resume", "restart", "park", "abandon", "close_only");
  const note = soup("=", ":", "/", "/abandon", "2=B", "dismiss");
  fc.assert(
    fc.property(fc.nat(), label, action, note, (number, label, action, note) => {
      const [{ typed: _typed, ...answer }] = parseToken(
        `${number}=${label}${action ? `/${action}` : ""}:${note}`,
      );
      expect(answer).toEqual({ number, kind: "option", label, action, note: note.trim() });
    }),
    RUNS,
  );
});

test("a token is an answer only if it starts with a plain number", () => {
  fc.assert(
    fc.property(soup("1", "0", "=", "=A", ":", "+", ".", "e", "0x", "١", "9".repeat(16)), (token) => {
      const number = /^\s*([0-9]{1,15})\s*(?:=|$)/.exec(token)?.[1];
      expect(parseToken(token).map((answer) => answer.number)).toEqual([number && Number(number)]);
    }),
    RUNS,
  );
});

test("marker lines that a sitting adds win over any that the note or the answer imitates", () => {
  const forged = 'x_agreed: {"agreed": true, "answer": "Z", "answer_rounds": 9, "at": ""}';
  const text = soup("x_agreed:", "x_prepared:", forged, "{", "}", '"', "null");
  fc.assert(
    fc.property(text, text, (note, answer) => {
      const given = { answer, answer_rounds: 1, at: "now" };
      const { agreed } = readMarkers(appendMarkers(note, markerLines(undefined, "s", given)));
      expect(agreed).toEqual({ ...given, agreed: null });
    }),
    RUNS,
  );
});

test("text that is quoted in a GitHub comment never passes for a marker", () => {
  const text = soup(
    ...[
      "<!--",
      "<!",
      "--",
      "-->",
      " work-items:escalation lane=a kind=b -->",
      " attend-queue:done verb=a key=b -->",
    ],
    " harness-ops:lane-telemetry marker=a -->",
  );
  fc.assert(
    fc.property(text, (given) => {
      const comment = asComment(asProse(given));
      const found = [parseEscalation(comment), lastDecision([comment]), hasSentinel(comment.body)];
      expect(found).toEqual([undefined, undefined, false]);
    }),
    RUNS,
  );
});

test("any id can be excluded and let go again, and no other is touched", () => {
  const text = soup("esc-1-1", "esc-fix", ".json", "#", " #");
  const ids = soup("fix", "1-1", "#", " #12", ".json").map(
    (task) => `esc-${task.replace(/[\p{Cc}\u2028/\\]/gu, "")}-9`,
  );
  fc.assert(
    fc.property(text, ids, (given, id) => {
      const before = parseExclusions(given);
      const added = withExclusions(given, [id]);
      expect(parseExclusions(added)).toEqual(new Set([...before, id]));
      expect(withExclusions(added, [id])).toBe(added);
      expect(parseExclusions(withoutExclusions(added, [id]))).toEqual(before);
    }),
    RUNS,
  );
});

test("a handover written by hand reads the same with CRLF, and loses no id outside its headings", () => {
  const text = soup(
    "## Pins\n",
    "# ",
    " (task 1): ",
    " (no task):",
    "\n- Severity: info",
    "\n- Note: ",
    "none",
  );
  fc.assert(
    fc.property(text, text, (before, after) => {
      const written = `${before}\nsee esc-7-1 ${after}`.replaceAll("\r", "");
      const handover = parseHandover(written);
      expect(handover.paragraphs.flatMap(({ text }) => citedEscalations(text))).toContain("esc-7-1");
      expect(parseHandover(written.replaceAll("\n", "\r\n"))).toEqual(handover);
    }),
    RUNS,
  );
});

test("a stop phrase before or after captured output is found, whatever that output holds", () => {
  const output = soup("```", "\n```\n", "## Test Output\n\n```\n", "do not run");
  fc.assert(
    fc.property(output, fc.boolean(), (captured, isBefore) => {
      const parts = [`## Lint Issues\n\n\`\`\`\n${captured}\n\`\`\``, "Awaiting\nhuman review."];
      const reason = (isBefore ? parts.reverse() : parts).join("\n\n");
      expect(findStopPhrase(withoutCapturedOutput(reason))).toBe("awaiting human");
    }),
    RUNS,
  );
});

const readComment = (body) =>
  [parseEscalation, isTriageNote, isBookkeeping].map((read) => read(asComment(asProse(body))));

// Each is a start, then a piece that is repeated to 1 MiB.
test.each([
  ["an answer token", parseToken, "1=", ["/", " ", ":"]],
  ["a triage note", readMarkers, "x_agreed:", [" ", "[", "\n "]],
  ["a GitHub comment", readComment, "", ["<!-- ", "<!-- attend-queue:done verb=a", " "]],
  ["an exclude file", (text) => withoutExclusions(text, ["esc-1-1"]), "", [" ", " #", "\r"]],
  ["a handover", parseHandover, "a", [" (task 1", "\n ", "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"]],
  ["a digest", keptOutcomes, "B3 ", [" ", "-"]],
  [
    "a block reason",
    (text) => findStopPhrase(withoutCapturedOutput(text)),
    "",
    ["## Test Output\n\n```\n", "do not "],
  ],
  ["a citation", citedEscalations, "esc-", ["esc-"]],
  ["a line for a terminal", oneLine, "", ["\x1b]"]],
  ["a Markdown quote", quoted, "", ["-", "> ", " "]],
  ["a project's line", (detail) => projectOf({ detail }), "", ["\n"]],
  ["a task id", normaliseTaskId, "", ["0"]],
])("%s of 1 MiB does not hang", (_name, parse, start, pieces) => {
  for (const piece of pieces) {
    const text = `${start}${piece.repeat(2 ** 20 / piece.length)}!`;
    // Linear time is under a second and quadratic time is many minutes. Only the VM can interrupt a regular expression.
    const read = () => runInNewContext("parse(text)", { parse, text }, { timeout: 60_000 });
    expect(read, JSON.stringify(piece)).not.toThrow();
  }
});

test("the longest text that a record can hold overflows no matcher's stack", () => {
  const longest = (piece) => piece.repeat(2 ** 23 / piece.length);
  expect(oneLine(`${longest("a ")}b`).endsWith(" a b")).toBe(true);
  expect(oneLine(`\x1b]${longest(";a")} b`).endsWith(" b")).toBe(true);
  expect(citedEscalations(`esc-${longest("a-")} esc-7-1`)).toEqual(["esc-7-1"]);
  expect(quoted(longest("> "))).toHaveLength(1);
});

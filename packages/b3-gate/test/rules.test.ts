import { DAY, formatTimestamp } from "@watchbill/shared/time";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ageOf, whyAgeIsDoubtful } from "../src/age.ts";
import { whyIneligible } from "../src/eligibility.ts";
import { launchKey, slotsLeft, withCharge, withLaunch } from "../src/ledger.ts";
import { findStopPhrase } from "../src/stop-phrases.ts";

const why = (changes, category = undefined) =>
  whyIneligible({ proposal: { risk_label: "low", ...changes }, description: "" }, category);
const RED = "Post-merge unscoped type-check failed: 3 errors";
const captured = (heading, close = "```") =>
  `Failed.\n${heading}\n\n\`\`\`\ndo not run as root\n${close}\nEnd.`;
const NOON = Date.parse("2026-03-01T12:00:00Z");

test.each([
  [{ block_class: "post_merge_red_main", proposal_text: "do not run" }, "post-merge red-main"],
  [{ block_class: null, block_reason: RED }, "post-merge red-main"],
  [{ block_class: "novel", block_reason: RED }, "post-merge red-main"],
  [{ proposal_text: "Do not run; awaiting human", risk_label: "high" }, 'proposal_text: "awaiting human"'],
  [{ proposal_text: "do not run", block_reason: "awaiting human" }, "do not run"],
  [{ proposal_text: ["do not run"] }, "not text"],
  [{ proposal_text: captured("## Lint Issues") }, "explicit stop instruction present"],
  [{ block_reason: captured("## Notes") }, "do not run"],
  [{ block_reason: captured("## Lint Issues", "") }, "do not run"],
  [{ block_reason: `${captured("## Lint Issues")} Do not merge\n\`\`\`` }, "do not merge"],
  [{ block_reason: "## Test Output\n\n```\n```\ndo not merge\n```" }, "do not merge"],
  [{ risk_label: "Low", status: "failed" }, "risk_label"],
  [{ risk_label: undefined }, "risk_label is missing"],
  [{ status: null }, "failure entry"],
  [{ status: "x", block_class: "novel" }, "failure entry"],
])("%j is refused for %s", (changes, reason) => {
  expect(why(changes)).toContain(reason);
});

test.each([
  { block_class: "agent_failure", block_reason: RED, status: "ok" },
  { block_reason: captured("## Type Check Output", "```  ") },
  { block_reason: captured("## Test Failures").replaceAll("\n", "\r\n") },
])("%j is eligible", (changes) => {
  expect(why(changes, "review_issues")).toBeUndefined();
});

test("only two categories pass", () => {
  expect(why({}, "design_concern")).toContain("category");
  expect(why({}, "")).toContain("category");
});

test("a stop phrase is found whatever its case, spacing and surroundings", () => {
  const gap = fc.string({ unit: fc.constantFrom(" ", "-", "\n", "\t", "\u00a0", "\u2011"), minLength: 1 });
  fc.assert(
    fc.property(
      fc.mixedCase(fc.constant("do not self authorize")),
      gap,
      fc.string(),
      (phrase, space, noise) => {
        expect(findStopPhrase(noise + phrase.replaceAll(" ", space) + noise)).toBe("do not self-authorize");
      },
    ),
  );
});

test.each([
  [undefined, "absent", true],
  ["2026-03-01T11:00:00", "unparseable", true],
  [17, "unparseable", true],
  ["2026-03-01T12:05:00.001Z", "parsed", true],
  ["2026-03-01T13:05:00+01:00", "parsed", false],
  ["2001-01-01T00:00:00Z", "parsed", false],
])("investigated_at %s is %s", (time, state, doubtful) => {
  const age = ageOf(time, NOON);
  expect([age.age_state, whyAgeIsDoubtful(age) !== undefined]).toEqual([state, doubtful]);
});

test("a charge counts for under 24 hours, or while it is in the future", () => {
  const times = [NOON - DAY, NOON - DAY + 1, NOON + DAY].map(formatTimestamp);
  const charges = [...times, "2026-03-01T11:00:00", null].map((charged_at) => ({ charged_at }));
  expect(slotsLeft({ launches: [], charges }, 6, NOON)).toBe(4);
  expect(slotsLeft({ launches: [], charges }, 1, NOON)).toBe(0);
  expect(withCharge({ launches: [], charges }, "042", NOON).charges).toHaveLength(3);
});

test("no 24 hours ever hold more charges than the cap", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(DAY / 4), { minLength: 20 }), fc.nat(6), (gaps, cap) => {
      let state = { launches: [], charges: [] };
      let now = NOON;
      const granted = [];
      for (const gap of gaps) {
        now += gap;
        const inWindow = granted.filter((time) => time > now - DAY).length;
        expect(slotsLeft(state, cap, now)).toBe(cap - inWindow);
        if (inWindow === cap) continue;
        state = withCharge(state, "1", now);
        granted.push(now);
      }
    }),
  );
});

test("a launch is a repeat for 30 days, however its id and missing fields were stored", () => {
  const state = {
    charges: [],
    launches: [{ task_id: "042", head_sha: null, recorded_at: formatTimestamp(NOON) }],
  };
  const key = launchKey({ task_id: "42", head_sha: "" });
  expect(withLaunch(state, key, NOON + 30 * DAY - 1)).toBeUndefined();
  expect(withLaunch(state, key, NOON + 30 * DAY).launches).toHaveLength(1);
});

test.each([
  "Do **not** merge",
  "_Do_ `not` ~~merge~~",
  "DON'T merge",
  "Don\u2019t *ever* merge",
  "don\u02bct merge",
  "dont merge",
  "Do <b>not</b>&nbsp;merge",
  "Don&#39;t merge",
  "Do [not](https://example.com/why) merge",
  "> do\n> not\n> merge",
  "Do. Not. Merge.",
  "DO_NOT_MERGE",
  "doNotMerge",
  "<!-- do not merge -->",
  "do n\u200bot mer\u00adge",
  "do \x1b[1mnot\x1b[0m merge",
  "\uff44\uff4f \u{1d427}\u{1d428}\u{1d42d} merge",
  "You must **not** merge",
  "Never merge",
  "It shouldn't be merged",
  "Do not, under any circumstances, merge",
  "Do not auto-merge",
  "DO NOT AUTOMERGE this",
  "Must not ever merge",
  "This should not yet be merged",
  "It mustn't be auto-merged",
  "Never ever merge",
])("%j is a stop phrase", (text) => {
  expect(findStopPhrase(text)).toBe("do not merge");
});

test.each([
  "Abandon trunk builds.",
  "The tests never run, as the branch was never merged.",
  "Do merge; it does not run twice.",
  "I do not think that a merge is risky.",
])("%j is no stop phrase", (text) => {
  expect(findStopPhrase(text)).toBeUndefined();
});

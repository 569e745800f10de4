import { inline, quoted } from "@watchbill/shared/markdown";
import fc from "fast-check";
import { expect, test } from "vitest";
import { structureOf } from "./markdown.ts";
import { soup } from "./soup.ts";

const text = soup(
  ...[
    "# ",
    "#",
    "`",
    "``",
    "```",
    "~~~",
    "---",
    "=",
    "- ",
    "> ",
    "1. ",
    "*",
    "**",
    "_",
    "|",
    "    ",
    "!",
    "[",
    "]",
  ],
  ...["(", ")", "[a]", "](b)", ": b", "<", ">", "<b>", "<!--", "<http://b.invalid>", "<1@b.invalid>", "&lt;"],
);
const RUNS = { numRuns: 500 };

test("text in a line adds no structure to a page", () => {
  const page = (first, second) =>
    `## Title ${inline(first)}\n\n- one ${inline(first)}, ${inline(second)}\n- two`;
  fc.assert(
    fc.property(text, text, (first, second) => {
      expect(structureOf(page(first, second))).toEqual(structureOf(page("a", "a")));
    }),
    RUNS,
  );
});

test("quoted text stays in its quote, and opens no heading, fence, link or tag", () => {
  const page = (given) => ["Before", "", ...quoted(given), "", "After [a]"].join("\n");
  fc.assert(
    fc.property(text, (given) => {
      expect(structureOf(page(given))).toEqual(structureOf(page("a")));
    }),
    RUNS,
  );
});

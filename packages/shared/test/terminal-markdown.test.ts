import { Chalk } from "chalk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownLines } from "../src/cli/markdown.ts";

const plain = (text, width = 40) =>
  markdownLines(text, { colour: new Chalk({ level: 0 }), width }).join("\n");

test("formats headings, lists, quotes, code and tables", () => {
  const source =
    "# Plan\n**Two** steps:\n1. copy\n   - [x] rows\n2. swap\n\n> careful\n\n```sh\n  ls  -l\n```";
  expect(plain(source)).toBe(
    "Plan\n\nTwo steps:\n\n1. copy\n   • [x] rows\n2. swap\n\n│ careful\n\n    ls  -l",
  );
  const table = "| Table | Rows |\n|---|--:|\n| orders | 31 |";
  expect(plain(table)).toContain("│ orders │   31 │");
  expect(plain(table, 14)).toBe("Table: orders\nRows: 31");
});

test("marks where a line of code was broken", () => {
  expect(plain("```\necho 12345 rm -rf\n```", 13)).toBe("  echo 12345 \n↪ rm -rf");
});

test("colours a diff", () => {
  const colour = new Chalk({ level: 1 });
  const lines = markdownLines("```diff\n-old\n+new\n```", { colour, width: 40 });
  expect(lines).toEqual([`  ${colour.red("-old")}`, `  ${colour.green("+new")}`]);
});

test.each([
  ["[docs](https://a.example)", "docs (https://a.example)"],
  ["![chart](https://a.example/c.png)", "chart (https://a.example/c.png)"],
  ["<b>bold</b> <!-- aside -->", "<b>bold</b> <!-- aside -->"],
  ["[unused]: production", "[unused]: production"],
  ["| a |\n|---|\n| b | production |", "production"],
  ["~~not~~ this", "~~not~~ this"],
])("hides no part of %j", (source, shown) => {
  expect(plain(source)).toContain(shown);
});

test.each([">", "- ", "*a ", "**_", "[", "[a](", "<a ", "`a``", "~~a "])(
  "a flood of %j is still shown",
  (mark) => {
    expect(plain(`${mark.repeat(5000)}end`).replace(/\s/g, "")).toContain("end");
  },
);

test("no text puts a control character on the screen", () => {
  const piece = fc.constantFrom(
    "\x1b[2J",
    "&#27;",
    "\u202e",
    "\r",
    "\n",
    "`",
    "*",
    "[a](",
    ")",
    "|",
    "- ",
    "a",
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => !/[^\P{Cc}\n]|\u202e/u.test(plain(pieces.join("")))),
    { seed: 1 },
  );
});

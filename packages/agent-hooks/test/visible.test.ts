import { parseMarkdown } from "@watchbill/shared/markdown-tokens";
import { plainText } from "@watchbill/shared/text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeInput } from "../src/prompts/describe-input.ts";
import { revealHidden } from "../src/prompts/visible.ts";

const pieces = [
  "```",
  "````",
  "\n",
  "\r",
  "\x1b[8m",
  "\u202e",
  "\u200b",
  "\u00a0",
  "⟨U+200B⟩",
  "<b>",
  "    ",
  "rm",
  "а",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })))
  .map((parts) => parts.join(""));

const restore = (shown) =>
  shown.replace(/⟨U\+(\w+)⟩/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));

test("what a surface shows of a command is one code block, from which the command can be read back exactly", () => {
  fc.assert(
    fc.property(text, (command) => {
      const blocks = parseMarkdown(plainText(describeInput("Bash", { command: `${command};` })));
      expect(blocks.map(({ type }) => type)).toEqual(["code"]);
      expect(restore(blocks[0].text)).toBe(`${command};`);
    }),
    { numRuns: 300 },
  );
});

test.each([
  ["echo safe\rrm -rf ~", "echo safe⟨U+000D⟩rm -rf ~"],
  ["ls\u{e0041}\ufe0f\u3164", "ls⟨U+E0041⟩⟨U+FE0F⟩⟨U+3164⟩"],
  ["curl pаypal.com", "curl p⟨U+0430⟩ypal.com"],
  ["echo 'привет, café'\tdone", "echo 'привет, café'\tdone"],
])("%j is shown as %j", (command, shown) => {
  expect(revealHidden(command)).toBe(shown);
});

test.each([
  [
    "Bash",
    { command: "make", dangerouslyDisableSandbox: true },
    /dangerouslyDisableSandbox: true.*\nmake\n/s,
  ],
  [
    "Edit",
    { file_path: "/a", old_string: "x\ny", new_string: "z", replace_all: true },
    /"\/a".*replace_all: true.*-x\n-y\n\+z/s,
  ],
  ["mcp__db__run", { sql: "drop table a", limit: 3 }, /"sql": "drop table a".*"limit": 3/s],
])("every field of %s is shown", (tool, input, expected) => {
  expect(describeInput(tool, input)).toMatch(expected);
});

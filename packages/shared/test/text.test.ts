import { sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkName } from "../src/limits.ts";
import { caseFold, ellipsize, oneLine, plainText, shellQuote } from "../src/text.ts";

const awkward = fc
  .array(
    fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\x1b[2J", "\x9b", "\r", "\n", "\u202e", "'", "$(x)"),
    ),
  )
  .map((parts) => parts.join(""));

test("shown text holds nothing that a terminal acts on", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(oneLine(text)).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
      expect(plainText(text)).not.toMatch(/[^\P{Cc}\n\t]/u);
    }),
  );
  expect(oneLine("\x1b[31mred\x1b[0m\r\n  next")).toBe("red next");
});

test("a quoted word reaches a real shell unchanged", async () => {
  const words = fc.sample(awkward, 50).map((word) => word.replaceAll("\0", ""));
  const { stdout } = await sandbox().run("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`]);
  expect(stdout.split("\0").slice(0, -1)).toEqual(words);
});

test("case folding is the full kind", () => {
  expect(["Straße", "STRAẞE", "ΟΔΟΣ", "οδος", "ıI"].map(caseFold)).toEqual([
    "strasse",
    "strasse",
    "οδοσ",
    "οδοσ",
    "ıi",
  ]);
});

test("clipping counts code points", () => {
  expect([ellipsize("😀😀😀", 3), ellipsize("😀😀😀😀", 3)]).toEqual(["😀😀😀", "😀😀…"]);
});

test.each(["", "a\nb", "é".repeat(101)])("the name %j is refused", (name) => {
  expect(() => checkName("--name", name)).toThrow("--name");
});

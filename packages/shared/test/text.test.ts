import { sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkName } from "../src/limits.ts";
import { caseFold, ellipsize, oneLine, plainText, shellQuote } from "../src/text.ts";
import { formatTimestamp, hasOffset, parseTimestamp } from "../src/time.ts";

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

test("timestamps round-trip in the stored form", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e12 }), (instant) => {
      expect(formatTimestamp(instant)).toMatch(/T\d\d:\d\d:\d\d(\.\d{6})?\+00:00$/);
      expect(parseTimestamp(formatTimestamp(instant))).toBe(instant);
    }),
  );
});

test("a time without an offset is UTC, and an impossible one is unreadable", () => {
  const spellings = [
    "2026-03-02T09:15:00",
    "2026-03-02 09:15",
    "2026-03-02T11:15:00+02:00",
    "2026-03-02T03:45:00-0530",
  ];
  expect(new Set(spellings.map(parseTimestamp))).toEqual(new Set([Date.UTC(2026, 2, 2, 9, 15)]));
  expect(spellings.map(hasOffset)).toEqual([false, false, true, true]);
  for (const text of ["2026-02-30T00:00:00Z", "2026-03-02T25:00:00Z", "March 2", "", null]) {
    expect(parseTimestamp(text)).toBeUndefined();
  }
});

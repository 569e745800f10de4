import fc from "fast-check";
import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { openTerminal } from "../src/cli/terminal.ts";

const terminal = openTerminal();

test("columns line up, wide characters included", () => {
  const rows = [
    ["漢字", "blocking", "Ship it?"],
    ["esc-7-1", "", "Keep it?"],
  ];
  expect(terminal.table(["Id", "Severity", "Question"], rows).split("\n").slice(1)).toEqual([
    "漢字     blocking  Ship it?",
    "esc-7-1            Keep it?",
  ]);
});

test("the last column wraps within the screen, and loses nothing", () => {
  const words = fc.array(fc.constantFrom("a", "word", "漢字", "é", "x".repeat(130)), { maxLength: 7 });
  const fits = (parts) => {
    const lines = terminal.table(["Id", "Text"], [["esc-7-1", parts.join(" ")]]).split("\n");
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(terminal.width);
    expect(lines.slice(1).join("").replaceAll(" ", "")).toBe(`esc-7-1${parts.join("")}`);
  };
  fc.assert(fc.property(words, fits), { seed: 1 });
});

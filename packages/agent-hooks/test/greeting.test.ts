import fc from "fast-check";
import { expect, test } from "vitest";
import { greetWith } from "../src/greeting.ts";

const answer = (length, index) => ({
  record: {
    id: `esc-ask-${index}`,
    status: "resolved",
    summary: "Which?",
    detail: "",
    options: [],
    resolution: `${"é".repeat(length)}\nend ${index}.`,
  },
  answer: { wording: { question: "Which?", detail: "", options: [] }, choices: [] },
});

test("a greeting fits a hook's output, shows the oldest answers whole, and counts the rest", () => {
  const length = fc.oneof(fc.nat(4000), fc.integer({ min: 9600, max: 10_100 }));
  fc.assert(
    fc.property(fc.array(length), (lengths) => {
      const answers = lengths.map(answer);
      const { lines, shown } = greetWith(answers);
      const text = lines.map((line) => `${line}\n`).join("");
      const left = answers.length - shown.length;
      expect(text.length).toBeLessThanOrEqual(10_000);
      expect(shown).toEqual(answers.slice(0, shown.length));
      expect(text.match(/end \d+\./g) ?? []).toEqual(shown.map((_, index) => `end ${index}.`));
      expect(text.includes(`for ${left} answer`)).toBe(left > 0);
      if (lengths[0] < 9600) expect(shown).not.toEqual([]);
    }),
  );
});

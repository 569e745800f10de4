import fc from "fast-check";

const AWKWARD = [
  " ",
  "\n",
  "\n\n",
  "\r\n",
  "\r",
  "\t",
  "\0",
  "\x1b[2J",
  "\u2028",
  "\u00a0",
  "\ufeff",
  "\\",
  "é",
  "🦀",
  "a",
];

/** Text made of a parser's own syntax and of awkward characters, since random letters would never reach its rules. */
export function soup(...syntax: string[]): fc.Arbitrary<string> {
  const piece = fc.oneof({ weight: 2, arbitrary: fc.constantFrom(...syntax) }, fc.constantFrom(...AWKWARD));
  return fc.string({ unit: piece, maxLength: 16, size: "max" });
}

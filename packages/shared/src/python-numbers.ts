// Python's JSON holds numbers that JavaScript's cannot: 64-bit integers, `NaN` and `Infinity`.
import { isSafeNumber, parse as parseLosslessly, stringify as stringifyLosslessly } from "lossless-json";

/** A number that JSON.stringify would change. It is written back digit for digit. */
class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toJSON(): number {
    return Number(WORD_FOR.get(this.digits) ?? this.digits);
  }
}

// Python reads and writes these words as numbers. The JSON library knows none, so inside it each goes by a
// spelling of zero that no program writes.
const NON_FINITE = new Map([
  ["NaN", "0E-00001"],
  ["Infinity", "0E-00002"],
  ["-Infinity", "0E-00003"],
]);
const WORD_FOR = new Map([...NON_FINITE].map(([word, standIn]) => [standIn, word]));
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|0E-0000\d/gs;
const UNUSUAL_NUMBER = /[:,[]\s*-?(?:\d{16}|NaN|Infinity)/;

function replaceNonFinite(text: string, spell: (token: string) => string | undefined): string {
  return text.replace(STRING_OR_NON_FINITE, (token) => spell(token) ?? token);
}

/** Like JSON.parse, but `NaN` and `Infinity` read as null. */
export function parseAsPython(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(replaceNonFinite(text, (token) => NON_FINITE.get(token) && "null"));
  }
}

/** A quick test, which may also say yes to text that has none. */
export function mayHoldUnusualNumbers(text: string): boolean {
  return UNUSUAL_NUMBER.test(text);
}

/** Parses valid text so that `stringifyExactly` gives its unusual numbers back. */
export function parseExactly(text: string): unknown {
  const strict = replaceNonFinite(text, (token) => NON_FINITE.get(token));
  return parseLosslessly(strict, null, {
    parseNumber: (digits: string): unknown =>
      isSafeNumber(digits) && !WORD_FOR.has(digits) ? Number(digits) : new ExactNumber(digits),
    onDuplicateKey: ({ newValue }: { newValue: unknown }): unknown => newValue,
  });
}

/** With a two-space indent. */
export function stringifyExactly(value: unknown): string {
  const exact = {
    test: (candidate: unknown): boolean => candidate instanceof ExactNumber,
    stringify: (number: unknown): string => (number as ExactNumber).digits,
  };
  const strict = stringifyLosslessly(value, null, 2, [exact]) ?? "null";
  return strict.includes("0E-0000") ? replaceNonFinite(strict, (token) => WORD_FOR.get(token)) : strict;
}

import { caseFold } from "@watchbill/shared/text";

const STOP_PHRASES = [
  "awaiting human",
  "do not apply",
  "do not auto-apply",
  "do not execute",
  "do not merge",
  "do not proceed",
  "do not run",
  "do not self-authorize",
  "hold for human",
  "human rehearsal",
];

function fold(text: string): string {
  return caseFold(text).replace(/[-\u2010\u2011\s\p{Cc}]+/gu, " ");
}

/** The first listed phrase that `text` holds, however it is cased, hyphenated or wrapped. */
export function findStopPhrase(text: string): string | undefined {
  const folded = fold(text);
  return STOP_PHRASES.find((phrase) => folded.includes(fold(phrase)));
}

const CAPTURED_OUTPUT =
  /(?<=^|\n)## (?:Test Failures|Test Output|Lint Issues|Type Errors|Type Check Output)\n\n```(?=\n).*?\n```[ \t]*(?=\n|$)/gs;

/** A block reason quotes tools, and a linter that says "do not run" is not giving an instruction. */
export function withoutCapturedOutput(blockReason: string): string {
  return blockReason.replaceAll("\r\n", "\n").replace(CAPTURED_OUTPUT, "");
}

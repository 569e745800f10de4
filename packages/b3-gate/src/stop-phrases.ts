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

/** Markup that has letters of its own, which could stand between a phrase's words. */
const MARKUP = new RegExp(
  [
    /<[^<>]*>/, // an HTML tag or comment
    /&#?\w+;/, // an entity
    /\](?:\([^()]*\)|\[[^[\]]*\])/, // a link's target
    /\[[ x]\]|\[\^\w+\]/, // a check box or a footnote
    /:\w+:/, // an emoji's name
    /\[[\d;]*m/, // a terminal's colour
    /\\(?:[nrt]|u[\da-f]{4})/, // an escape
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Only the letters, with contractions spelled out, so that no emphasis or punctuation can split a phrase. */
function lettersOf(text: string): string {
  return (
    text
      .replace(/[^a-z]+/g, " ")
      .replace(/\b(do|must|should) ?n ?(?:o ?)?t\b/g, "$1 not")
      .replace(/\b(not|never)(?: (?:ever|yet|under any circumstances)\b)+/g, "$1")
      .replace(/\bauto(?:matically)? ?merge/g, "merge")
      // Not before "run", "execute" or "apply", where these words mostly describe code: "the tests never run".
      .replace(
        /\b(?:never|(?:must|should) not) (?:be )?(?=merge\b|(?<=be )merged|proceed\b|auto ?apply|self ?authori)/g,
        "do not ",
      )
      .replace(/\ba human/g, "human")
      .replaceAll("authorise", "authorize")
      .replaceAll(" ", "")
  );
}

/** The first listed phrase that `text` holds, however it is cased, marked up, wrapped or contracted. */
export function findStopPhrase(text: string): string | undefined {
  const folded = caseFold(text.normalize("NFKD"));
  // With the markup as well, since the phrase may be inside it.
  const readings = [folded, folded.replace(MARKUP, " ")].map(lettersOf);
  return STOP_PHRASES.find((phrase) => readings.some((letters) => letters.includes(lettersOf(phrase))));
}

const CAPTURED_OUTPUT =
  /(?<=^|\n)## (?:Test Failures|Test Output|Lint Issues|Type Errors|Type Check Output)\n\n```(?=\n).*?\n```[ \t]*(?=\n|$)/gs;

/** A block reason quotes tools, and a linter that says "do not run" is not giving an instruction. */
export function withoutCapturedOutput(blockReason: string): string {
  return blockReason.replaceAll("\r\n", "\n").replace(CAPTURED_OUTPUT, "");
}

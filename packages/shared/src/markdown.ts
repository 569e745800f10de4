// Record text stays text: it cannot start a line of ours, nor open a heading, fence, link or tag.
import { oneLine, plainText } from "./text.ts";

// A whole code span is harmless and passes as it is. It comes first so that nothing in it is escaped.
const MARKUP =
  /(?<!`)(`[^`]+`)(?!`)|`|\\(?=[!-/:-@[-`{-~]|$)|<(?=[A-Za-z/!?]|[^\s<>@]+@)|\*(?=\*)|(?<=\*)\*|\](?=[(:[])/g;
const MAY_BE_MARKUP = /[`\\<*\]]/;
// Lists and quotes may nest only so far, which also bounds the search for a block inside them.
const TOO_DEEP = /^((?:\s*(?:[-+*>]|\d+[.)])){8}\s*\d*)([-+*>.)])/;
const BLOCK_START = /^(\s*(?:(?:[-+*>]|\d+[.)])\s*)*?)(#|~(?=~~)|[-=](?=[-=\s]*$))/;

function escapeMarkup(line: string): string {
  if (!MAY_BE_MARKUP.test(line)) return line;
  return line.replace(MARKUP, (mark, span: string | undefined) => span ?? `\\${mark}`);
}

/** Text for the middle of a line. */
export function inline(text: string): string {
  return escapeMarkup(oneLine(text));
}

/** Text with its line breaks, as a block quote. */
export function quoted(text: string): string[] {
  return plainText(text)
    .trim()
    .split("\n")
    .map((line) => escapeMarkup(line.trimEnd()).replace(TOO_DEEP, "$1\\$2").replace(BLOCK_START, "$1\\$2"))
    .map((line) => `> ${line}`.trimEnd());
}

/** Text as an indented code block. Nothing is escaped, since a backslash would change what a command means. */
export function verbatim(text: string): string[] {
  return plainText(text)
    .split("\n")
    .map((line) => `    ${line}`);
}

import { stripVTControlCharacters } from "node:util";

// Controls other than tab and newline, and the marks that reorder or break a displayed line.
const UNSAFE_TO_SHOW = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
// An escape sequence of some megabytes would overflow the stack of Node's matcher.
const PIECE = /.{1,100000}/gs;

/** Agent-written text made safe for a terminal. Its line breaks stay. */
export function plainText(text: string): string {
  if (!/[^ -~\t\n\xa0-\u2027]/.test(text)) return text;
  return text.replace(/\r\n?/g, "\n").replace(PIECE, stripVTControlCharacters).replace(UNSAFE_TO_SHOW, " ");
}

/** Agent-written text as one line, so that it cannot pass for a line of our output. */
export function oneLine(text: string): string {
  return /[^ -~\xa1-\u167f]|^ | $| {2}/.test(text) ? plainText(text).replace(/\s+/g, " ").trim() : text;
}

/** The first `count` code points. */
export function firstCodePoints(text: string, count: number): string {
  if (text.length <= count) return text;
  return Array.from(text.slice(0, count * 2))
    .slice(0, count)
    .join("");
}

/** At most `count` code points, ending in an ellipsis where something was cut. */
export function ellipsize(text: string, count: number): string {
  return firstCodePoints(text, count) === text ? text : `${firstCodePoints(text, count - 1)}…`;
}

/** Full Unicode case folding, for comparing only: `ß` becomes `ss`. */
export function caseFold(text: string): string {
  // Folding each letter alone keeps a final sigma from being special. Dotless i folds to itself.
  return text.toLowerCase().replace(/[^\p{ASCII}ı]/gu, (letter) => letter.toUpperCase().toLowerCase());
}

/** One word for a POSIX shell, in a command that we print for someone to paste. */
export function shellQuote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  // The command will pass through oneLine, so whatever that would change is spelled another way.
  const spelled = word
    .replaceAll("'", "'\\''")
    .replace(/ (?= )/g, " ''")
    .replace(/(?![ \n])[\s\p{Cc}\p{Bidi_C}]/gu, (character) => `'"$(printf '${inOctal(character)}')"'`);
  return `'${spelled}'`;
}

function inOctal(text: string): string {
  return Array.from(Buffer.from(text), (byte) => `\\${byte.toString(8)}`).join("");
}

/** `1 question`, `3 questions`. */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Orders by code unit, so that a sort gives the same result in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** Whether a reader would see nothing at all. */
export function isBlank(text: string): boolean {
  // Compiling the second pattern takes half a millisecond.
  return !/^[!-~]/.test(text) && !/[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u.test(plainText(text));
}

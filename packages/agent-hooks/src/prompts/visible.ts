// What a person approves must look like what it is.

const HIDDEN = new RegExp(
  [
    // Controls, marks with no width, spaces that are not the plain one, and signs that pass for controls.
    "(?![ \\t\\n])[\\p{C}\\p{Z}\\p{Default_Ignorable_Code_Point}\\u2400-\\u2426\\u2800⟨]",
    // A Cyrillic or Greek letter inside a Latin word.
    "(?<=[A-Za-z])[\\p{sc=Cyrillic}\\p{sc=Greek}]|[\\p{sc=Cyrillic}\\p{sc=Greek}](?=[A-Za-z])",
  ].join("|"),
  "gu",
);

/** Spells out each character that would not be seen, as `⟨U+200B⟩`. No two texts come out the same. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟨U+${code.padStart(4, "0")}⟩`;
  });
}

/** A Markdown block that nothing in `text` can end early. */
export function codeBlock(language: string, text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${revealHidden(text)}\n${fence}`;
}

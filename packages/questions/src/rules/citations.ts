export const ESCALATION_ID: RegExp = /(?<![\w-])esc-(?:\w+-){1,100}\d+(?![\w]|-\w)/g;
const TASK = /\btask\s+(\d+)\b/gi;

export function citedEscalations(text: string): string[] {
  return text.match(ESCALATION_ID) ?? [];
}

export function citedTasks(text: string): string[] {
  return Array.from(text.matchAll(TASK), ([, id = ""]) => id);
}

/** The blocks between blank lines. A heading ends a block and belongs to none. */
export function paragraphs(text: string): string[] {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^ {0,3}#{1,6}(?:[ \t].*)?$/gm, "")
    .split(/\n[ \t]*\n/)
    .map((block) => block.trim())
    .filter((block) => block !== "");
}

// The text of an exclude file: one id a line, with `.json` optional, and comments after `#`.

// The task `issue #12` has ids such as `esc-issue #12-1`, so a comment is looked for only after the id.
const NUMBERED_ID = /^\s*(esc-(?:(?!\s#\s).){0,200}?-\d+)(?:\.json)?(?:\s+#|\s*$)/;

function idOn(line: string): string {
  const written = NUMBERED_ID.exec(line)?.[1] ?? line.replace(/(^|\s)#.*/s, "");
  return written
    .trim()
    .replace(/\.json$/, "")
    .replaceAll("\\#", "#");
}

/** `esc-1-1 #b-2` would read as another question's id. No id holds a backslash, so that can mark its `#`. */
function lineFor(id: string): string {
  return idOn(id) === id ? id : id.replaceAll("#", "\\#");
}

export function parseExclusions(text: string): Set<string> {
  return new Set(
    text
      .split(/\r\n?|\n/)
      .map(idOn)
      .filter(Boolean),
  );
}

// New lines carry no comment, since the Python watcher would take it for part of the id.
export function withExclusions(text: string, ids: readonly string[]): string {
  const present = parseExclusions(text);
  const added = [...new Set(ids.map(lineFor))]
    .filter((line) => !present.has(idOn(line)))
    .map((line) => `${line}\n`);
  const separator = added.length > 0 && /[^\n]$/.test(text) ? "\n" : "";
  return text + separator + added.join("");
}

export function withoutExclusions(text: string, ids: readonly string[]): string {
  const unwanted = new Set(ids.map(lineFor).map(idOn));
  return text.replace(/([^\r\n]+)(?:\r\n?|\n)?/g, (line, content: string) =>
    unwanted.has(idOn(content)) ? "" : line,
  );
}

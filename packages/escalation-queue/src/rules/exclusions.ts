// The text of an exclude file: one id a line, with `.json` optional, and comments after `#`.

// The task `issue #12` has ids such as `esc-issue #12-1`, so a comment is looked for only after the id.
const NUMBERED_ID = /^\s*(esc-(?:(?!\s#\s).)*?-\d+)(?:\.json)?(?:\s+#|\s*$)/;

function idOn(line: string): string {
  return (NUMBERED_ID.exec(line)?.[1] ?? line.replace(/(^|\s)#.*/s, "")).trim().replace(/\.json$/, "");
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
  const added = [...new Set(ids)].filter((id) => !present.has(idOn(id))).map((id) => `${id}\n`);
  const separator = added.length > 0 && /[^\n]$/.test(text) ? "\n" : "";
  return text + separator + added.join("");
}

export function withoutExclusions(text: string, ids: readonly string[]): string {
  const unwanted = new Set(ids.map(idOn));
  return text.replace(/([^\r\n]+)(?:\r\n?|\n)?/g, (line, content: string) =>
    unwanted.has(idOn(content)) ? "" : line,
  );
}

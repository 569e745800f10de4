import { paragraphs } from "@watchbill/questions/rules/citations";
import { parseTimestamp } from "@watchbill/shared/time";
import { EMPTY, SECTION_NAMES, type SectionName } from "./document.ts";

export interface Paragraph {
  /** Undefined in the header, and under a heading that we do not know. */
  section: SectionName | undefined;
  text: string;
  /** Only for a paragraph that this tool wrote. */
  item?: { id: string; summary: string; facts: Map<string, string>; notes: string[] };
}

export interface Handover {
  writtenAt: number | undefined;
  paragraphs: Paragraph[];
}

const HEADING_WORDS: Readonly<Record<SectionName, RegExp>> = {
  pins: /\bpins?\b/i,
  holds: /\bholds?\b/i,
  in_flight: /\bin.flight\b/i,
  untriaged: /\buntriaged\b/i,
  decisions: /\bdecisions?\b/i,
  rulings: /\brulings?\b/i,
  traps: /\btraps?\b/i,
};

/** Reads ours, and one that a watcher wrote by hand, whose first time is taken for the time of writing. */
export function parseHandover(text: string): Handover {
  const time = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?/.exec(text)?.[0];
  let section: SectionName | undefined;
  const found = text.split(/^(?= {0,3}#{1,6}\s)/m).flatMap((part) => {
    const heading = /^ {0,3}#{1,6}\s.*/.exec(part)?.[0] ?? "";
    section = SECTION_NAMES.find((name) => HEADING_WORDS[name].test(heading)) ?? section;
    return paragraphs(part)
      .filter((block) => block.toLowerCase().replace(/\.$/, "") !== EMPTY)
      .map((block) => ({ section, text: block, item: parseItem(block) }));
  });
  return { writtenAt: parseTimestamp(time), paragraphs: found };
}

function parseItem(paragraph: string): Paragraph["item"] {
  const [first = "", ...rest] = paragraph.split("\n").map((line) => line.trim());
  const [, id, summary = ""] = /^(.{1,400}?) \((?:task .+?|no task)\):\s*(.*)$/s.exec(first) ?? [];
  const pairs = rest.map((line): [string, string] => {
    const [, name = "Note", value = line] = /^- (\w[\w ]*): (.*)$/.exec(line) ?? [];
    return [name, value];
  });
  const facts = new Map(pairs.filter(([name]) => name !== "Note"));
  const notes = pairs.flatMap(([name, value]) => (name === "Note" ? value : []));
  const isOurs = id !== undefined && (facts.has("Severity") || facts.has("Ruled"));
  return isOurs ? { id, summary, facts, notes } : undefined;
}

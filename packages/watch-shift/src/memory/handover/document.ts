// The handover's text. The ownership probe credits a paragraph to every id in it, so each item has its own.

import { inline } from "@watchbill/shared/markdown";
import { ellipsize } from "@watchbill/shared/text";
import { formatSeconds } from "@watchbill/shared/time";

export const SECTIONS = {
  pins: "Pins: never close",
  holds: "Under a HOLD",
  in_flight: "In flight",
  untriaged: "Untriaged — start here",
  decisions: "Decisions with the operator",
  rulings: "Rulings this session",
  traps: "Traps",
} as const;

export type SectionName = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as SectionName[];

/** One item. A successor compares its facts with the live ones, so none may change with time alone. */
export interface Entry {
  section: SectionName;
  id: string;
  task: string | null;
  summary: string;
  /** An empty value is left out. */
  facts: Readonly<Record<string, string>>;
  filedAt?: number;
  /** When the record was last amended or triaged. */
  touchedAt?: number;
}

export interface Note {
  section: SectionName;
  text: string;
}

export interface Header {
  writtenAt: number;
  slug: string;
  reason: string;
  awaySince: number | undefined;
  pendingCount: number;
  ledger: string;
}

const LONGEST_FACT = 600;
export const EMPTY = "none";

/** Facts as they are written, and so as they are compared. */
export function writtenFacts(facts: Entry["facts"]): [string, string][] {
  return Object.entries(facts)
    .map(([name, value]): [string, string] => [name, written(value)])
    .filter(([, value]) => value !== "");
}

function written(text: string): string {
  return inline(ellipsize(text.trim(), LONGEST_FACT));
}

export function renderHandover(header: Header, entries: readonly Entry[], notes: readonly Note[]): string {
  const { writtenAt, slug, reason, awaySince, pendingCount, ledger } = header;
  const placed = place(entries, notes);
  const blocks = [
    "# Handover",
    [
      `- Written: ${formatSeconds(writtenAt)}`,
      `- Lease: ${inline(slug)}`,
      `- Stopped because: ${inline(reason)}`,
      `- Posture: ${awaySince === undefined ? "attended" : `AFK since ${formatSeconds(awaySince)}`}`,
      `- Pending L2: ${pendingCount}`,
      `- Ledger: ${inline(ledger)}`,
    ].join("\n"),
    `Everything here is as of ${formatSeconds(writtenAt)}. Verify it again before you act on it.`,
    ...SECTION_NAMES.flatMap((name, index) => {
      const body = placed.filter(({ section }) => section === name).map(({ text }) => text);
      return [`## ${index + 1}. ${SECTIONS[name]}`, ...(body.length > 0 ? body : [EMPTY])];
    }),
  ];
  return `${blocks.join("\n\n")}\n`;
}

// The watcher knows more than the stores do, so a note that opens with an item's id takes the item into
// the note's section. A ruling or a trap is history, and says nothing of where an item stands.
function place(entries: readonly Entry[], notes: readonly Note[]): Note[] {
  const placed = entries.map((entry) => ({ id: entry.id, section: entry.section, text: paragraphOf(entry) }));
  const loose = notes.flatMap(({ section, text }) => {
    const subject = /^[^\s,:]+/.exec(text.trim())?.[0];
    const own = placed.find(
      (item) =>
        item.id === subject && (item.section === section || (isCurrent(section) && isCurrent(item.section))),
    );
    if (own === undefined) return { section, text: inline(text).replace(/^(?=[#>~]|[-=_* ]+$)/, "\\") };
    if (own.section !== "pins") own.section = section;
    own.text += `\n- Note: ${inline(text)}`;
    return [];
  });
  return [...placed, ...loose];
}

/** Whether a section lists open items. */
export function isCurrent(section: SectionName | undefined): boolean {
  return section !== "rulings" && section !== "traps";
}

function paragraphOf({ id, task, summary, facts }: Entry): string {
  const lines = writtenFacts(facts).map(([name, value]) => `- ${name}: ${value}`);
  return [`${inline(id)} (${task ? `task ${inline(task)}` : "no task"}): ${written(summary)}`, ...lines].join(
    "\n",
  );
}

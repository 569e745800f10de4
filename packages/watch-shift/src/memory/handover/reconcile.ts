import { citedEscalations } from "@watchbill/questions/rules/citations";
import { inline } from "@watchbill/shared/markdown";
import { type Entry, isCurrent, type SectionName, writtenFacts } from "./document.ts";
import type { Handover, Paragraph } from "./parse.ts";

/** What has become of an id that is in no live entry. */
export interface UnlistedState {
  gone: boolean;
  /** Empty for a record that is pending and unchanged, but not a person's to answer. */
  what: string;
}

export interface Row {
  id: string;
  summary: string;
  /** Where the handover lists it, or for a new item where it would go. */
  section: SectionName | null;
  what: string[];
}

export interface Reconciliation {
  unchanged: Row[];
  changed: Row[];
  gone: Row[];
  new: Row[];
  /** The predecessor's own words, which no store can confirm. */
  notes: { section: SectionName; text: string }[];
}

/** Every open item that a handover speaks of. Prose speaks of each id that it cites. */
export function mentionsIn({ paragraphs }: Handover): Map<string, Paragraph> {
  const mentions = new Map<string, Paragraph>();
  for (const paragraph of paragraphs.filter(({ section }) => isCurrent(section))) {
    if (paragraph.item) mentions.set(paragraph.item.id, paragraph);
    else for (const id of citedEscalations(paragraph.text)) mentions.set(id, mentions.get(id) ?? paragraph);
  }
  return mentions;
}

export function reconcile(
  handover: Handover,
  entries: readonly Entry[],
  stateOf: (id: string) => UnlistedState,
): Reconciliation {
  const result: Reconciliation = { unchanged: [], changed: [], gone: [], new: [], notes: notesIn(handover) };
  const live = new Map(entries.map((entry) => [inline(entry.id), entry]));
  const { writtenAt } = handover;

  for (const [id, { section = null, item }] of mentionsIn(handover)) {
    const entry = live.get(id);
    live.delete(id);
    const state = entry ? undefined : stateOf(id);
    const changes = entry && (item ? changedFacts(item, entry) : [editSince(entry.touchedAt, writtenAt)]);
    const what = (changes ?? [state?.what ?? ""]).filter((text) => text !== "");
    const kind = state?.gone ? "gone" : what.length > 0 ? "changed" : "unchanged";
    result[kind].push({ id, summary: entry?.summary ?? item?.summary ?? "", section, what });
  }
  for (const { id, summary, section, filedAt } of live.values()) {
    const missed = filedAt !== undefined && writtenAt !== undefined && filedAt < writtenAt;
    result.new.push({
      id,
      summary,
      section,
      what: missed ? ["filed before the handover, which missed it"] : [],
    });
  }
  return result;
}

/** All that can be said of an item that a handover describes in prose. */
export function editSince(touchedAt: number | undefined, writtenAt: number | undefined): string {
  if (!touchedAt) return "";
  if (writtenAt === undefined) return "amended or triaged, perhaps since the handover, which gives no time";
  return touchedAt > writtenAt ? "amended or triaged since the handover" : "";
}

function changedFacts(item: NonNullable<Paragraph["item"]>, { summary, facts }: Entry): string[] {
  const before = new Map([["Summary", item.summary], ...item.facts]);
  const after = new Map(writtenFacts({ Summary: summary, ...facts }));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name) || "none", after.get(name) || "none"];
    // A successor begins its own sitting, and a number is no fact about the record.
    return was === is || name === "Number" ? [] : `${name}: ${was} → ${is}`;
  });
}

function notesIn({ paragraphs }: Handover): Reconciliation["notes"] {
  return paragraphs.flatMap(({ section, text, item }) =>
    section === undefined ? [] : (item?.notes ?? [text]).map((note) => ({ section, text: note })),
  );
}

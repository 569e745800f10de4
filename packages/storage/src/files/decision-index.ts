// Spares a reader the closed decisions. Every writer replaces a file by renaming, so an unchanged folder
// vouches for all of them, and in a changed one each file's own version is checked.
import { readdirSync } from "node:fs";
import { unlessMissing } from "@watchbill/shared/errors";
import { type Decision, decisionSchema } from "@watchbill/shared/schemas/decision";
import { MINUTE } from "@watchbill/shared/time";
import { readCache, settledVersion, WORTH_CACHING, writeCache } from "./cache.ts";
import { readChecked } from "./json-file.ts";

export type IndexEntry = Pick<Decision, "state" | "escalation_id">;

type Closed = [name: string, version: string, escalationId: string | null, stamp: number];

export interface Index {
  /** The folder's version when it was listed. */
  version?: string;
  checkedAt: number;
  closed: Closed[];
  /** The closed decisions' queues. There are few, so an entry holds a place in this list. */
  stamps: string[];
  /** Open, unreadable or just written. */
  others: string[];
}

/** An edit in place leaves the folder as it was, so the folder is believed only for this long. */
const RECHECK_AFTER = MINUTE;

/** The names of the files that may hold a matching decision, in order. */
export function namesIn({ closed, others }: Index, matches: (entry: IndexEntry) => boolean): string[] {
  const matching = closed.filter((entry) => matches({ state: "closed", escalation_id: entry[2] }));
  return [...others, ...matching.map(([name]) => name)].sort();
}

export function currentIndex(folder: string, cache: string): Index {
  const version = settledVersion(folder);
  const stored = readCache(cache) as Index | null;
  const old =
    stored && [stored.closed, stored.others, stored.stamps].every(Array.isArray) ? stored : undefined;
  const isRecent = old !== undefined && Math.abs(Date.now() - old.checkedAt) < RECHECK_AFTER;
  if (isRecent && version !== undefined && old.version === version) return old;

  const names = unlessMissing(() => readdirSync(folder))?.filter((name) => name.endsWith(".json")) ?? [];
  const index: Index = { version, checkedAt: Date.now(), closed: [], stamps: old?.stamps ?? [], others: [] };
  if (names.length < WORTH_CACHING) return { ...index, others: names };
  const known = new Map(old?.closed.map((entry) => [entry[0], entry]));
  let added = 0;
  for (const name of names) {
    const entry = closedEntry(folder, name, known.get(name), index.stamps);
    if (entry === undefined) index.others.push(name);
    else index.closed.push(entry);
    if (entry !== undefined && entry !== known.get(name)) added++;
  }
  if (version !== undefined || added >= WORTH_CACHING) writeCache(cache, index);
  return index;
}

function closedEntry(
  folder: string,
  name: string,
  known: Closed | undefined,
  stamps: string[],
): Closed | undefined {
  try {
    const version = settledVersion(`${folder}/${name}`);
    if (version === undefined) return undefined;
    if (known?.[1] === version) return known;
    const decision = readChecked(decisionSchema, `${folder}/${name}`);
    if (decision === undefined || decision.state === "open") return undefined;
    if (!stamps.includes(decision.escalations_dir)) stamps.push(decision.escalations_dir);
    return [name, version, decision.escalation_id, stamps.indexOf(decision.escalations_dir)];
  } catch {
    // The caller reads it again, and names the fault.
    return undefined;
  }
}

// A number belongs to its item for good: it is never reused, and an item that returns takes it back.

import { UsageError } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { severityRank } from "@watchbill/shared/severity";
import { compareText, ellipsize } from "@watchbill/shared/text";
import { DAY, formatTimestamp, parseTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { indexBy } from "../keys.ts";
import type { Question, Sources } from "../model.ts";

type Candidate = Pick<Question, "key" | "project" | "severity" | "age" | "summary">;

/** How an item left. One that `vanished` was deleted, or moved away, with no answer. */
export type Departure = "closed" | "vanished";

interface OpenItems {
  open: readonly Candidate[];
  /** For an entry that is not among the open ones. Undefined if it is merely out of sight. */
  departureOf: (entry: LedgerEntry) => Departure | undefined;
}

/** Nobody ends the current ledger's sitting, so it lets go of finished items by itself. */
const KEEP_DONE = 7 * DAY;
const TITLE_LENGTH = 160;

export function emptyLedger(now: number): Ledger {
  const time = formatTimestamp(now);
  return { sitting_id: `sitting-${time}`, started_at: time, next_number: 1, entries: [] };
}

/** Undefined if no sitting has begun. A ledger that `--ledger` names must exist. */
export async function readLedger(
  { storage }: Context,
  given: string | undefined,
): Promise<Ledger | undefined> {
  const ledger = await storage.ledgers.read(storage.ledgers.locate(given));
  if (ledger !== undefined || given === undefined) return ledger;
  throw new UsageError(`there is no ledger at ${given}`, "`new-sitting` and `brief` create one.");
}

/** The ledger to go on from. The numbers of the items that it forgets stay used. */
export function currentLedger(stored: Ledger | undefined, sources: Sources, now: number): Ledger {
  if (stored === undefined || sources.ledger !== undefined) return stored ?? emptyLedger(now);
  const entries = stored.entries.filter(({ done_at }) => (parseTimestamp(done_at) ?? now) >= now - KEEP_DONE);
  return { ...stored, entries };
}

/** Numbers new items, and marks those that left or returned. New numbers agree with those of `peers`. */
export function renumber(ledger: Ledger, items: OpenItems, peers: readonly Ledger[], now: number): Ledger {
  const time = formatTimestamp(now);
  const unnumbered = new Map(items.open.map((candidate) => [keyText(candidate.key), candidate]));
  const entries = ledger.entries.map((entry): LedgerEntry => {
    const key = keyText(entry.key);
    const candidate = unnumbered.get(key);
    if (candidate !== undefined) {
      unnumbered.delete(key);
      if (entry.state !== "done") return { ...entry, project: candidate.project };
      // It may be asking something new, so neither its last showing nor its last answer counts.
      return {
        ...entry,
        state: "open",
        done_at: null,
        shown: null,
        answer: undefined,
        vanished: undefined,
        title: titleOf(candidate),
      };
    }
    const departure = entry.state === "done" ? undefined : items.departureOf(entry);
    if (departure === undefined) return entry;
    const vanished = departure === "vanished" || undefined;
    return { ...entry, state: "done", standing: null, done_at: time, vanished };
  });

  const taken = new Set(entries.map(({ number }) => number));
  const elsewhere = agreedNumbers(peers);
  let next = Math.max(ledger.next_number, ...peers.map((peer) => peer.next_number));
  for (const [key, candidate] of [...unnumbered].sort(byUrgency)) {
    const agreed = elsewhere.get(key);
    const number = agreed === undefined || taken.has(agreed) ? next++ : agreed;
    taken.add(number);
    entries.push(newEntry(candidate, number, time));
  }
  return { ...ledger, next_number: next, entries: entries.sort((left, right) => left.number - right.number) };
}

/** Each item's number among the peers, unless one of them gives that number to another item. */
function agreedNumbers(peers: readonly Ledger[]): Map<string, number> {
  const entries = peers
    .flatMap((peer) => peer.entries)
    .map(({ key, number }) => [keyText(key), number] as const);
  const byNumber = indexBy(entries, ([, number]) => [`${number}`]);
  return new Map(
    entries.filter(([key, number]) => byNumber.get(`${number}`)?.every(([other]) => other === key)),
  );
}

function byUrgency([leftKey, left]: [string, Candidate], [rightKey, right]: [string, Candidate]): number {
  const rank = ({ severity }: Candidate): number => Math.max(0, severityRank(severity));
  return rank(right) - rank(left) || right.age - left.age || compareText(leftKey, rightKey);
}

function titleOf({ summary }: Candidate): string {
  return ellipsize(summary, TITLE_LENGTH);
}

function newEntry(candidate: Candidate, number: number, time: string): LedgerEntry {
  return {
    key: candidate.key,
    number,
    state: "open",
    first_presented_at: time,
    standing: null,
    done_at: null,
    answer_rounds: 0,
    first_answered_at: null,
    last_answered_at: null,
    shown: null,
    title: titleOf(candidate),
    project: candidate.project,
  };
}

/**
 * Takes back the numbers that were issued since `stored` and that nobody has used. Otherwise a retry
 * would number, for good, the members of a cluster that it is about to finish closing.
 */
export function withoutProvisional(ledger: Ledger, stored: Ledger | undefined): Ledger {
  if (stored === undefined) return ledger;
  const entries = ledger.entries.filter(
    ({ number, answer_rounds }) => number < stored.next_number || answer_rounds > 0,
  );
  return { ...ledger, entries, next_number: Math.max(stored.next_number, (entries.at(-1)?.number ?? 0) + 1) };
}

/** An answer that is on record and has not been carried out to the end. */
export function isUnapplied({ answer }: LedgerEntry): boolean {
  return answer !== undefined && answer.applied_at === null;
}

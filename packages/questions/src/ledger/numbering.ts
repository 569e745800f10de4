// A number belongs to its item for good: it is never reused, and an item that returns takes it back.

import { UsageError } from "@watchbill/shared/errors";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { severityRank } from "@watchbill/shared/severity";
import { compareText, ellipsize } from "@watchbill/shared/text";
import { DAY, formatTimestamp, parseTimestamp } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import type { Listing, Numbered, Stores } from "../gather/model.ts";
import type { Question, Sources } from "../model.ts";
import { agreedNumbers } from "./peers.ts";

type Candidate = Pick<Question, "key" | "project" | "severity" | "age" | "summary">;

/** How an item left. One that `vanished` was deleted, or moved away, with no answer. */
type Departure = "closed" | "vanished";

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

/** Brings a ledger up to date with one reading of the stores. */
export async function numberQuestions(
  context: Context,
  sources: Sources,
  before: Ledger,
  { now, queues, projects, isWanted, isNamed, hidesDecision }: Stores,
  { questions, covered }: Listing,
): Promise<Numbered> {
  const { ledgers } = context.storage;
  const roots = projects.map(({ root }) => root);
  const unfinished = before.entries.filter(({ state, key }) => state !== "done" && isNamed(key));
  const [peers, lostQueues] = await Promise.all([
    ledgers.peers(ledgers.locate(sources.ledger), before.seed, roots),
    missingQueues(context, unfinished, queues),
  ]);
  const departureOf = (entry: LedgerEntry): Departure | undefined => {
    const { key, answer } = entry;
    const [kind, place = "", id = ""] = key;
    const wasClosedByUs = answer?.applied_at && answer.action !== "park" && !answer.subject.reconciliation;
    if (!isWanted(projectOf(entry, queues))) return undefined;
    if (!isNamed(key)) return wasClosedByUs ? "closed" : undefined;
    if (kind === "decision") return hidesDecision(place) || covered.has(place) ? undefined : "closed";
    const index = queues.get(place);
    if (index ? index.hides(id) || index.isPendingMember(id) : !lostQueues.has(place)) return undefined;
    return wasClosedByUs || index?.find(id) || index?.queue.kind === "prompts" ? "closed" : "vanished";
  };
  const open = questions.filter(({ project }) => isWanted(project));
  const ledger = renumber(before, { open, departureOf }, peers, now);

  const byKey = new Map(open.map((question) => [keyText(question.key), question]));
  const numbered = new Map<number, Question>();
  for (const { key, number } of ledger.entries) {
    const question = byKey.get(keyText(key));
    if (question) numbered.set(number, question);
  }
  return { questions: numbered, ledger, peers };
}

/** The queues of these entries that no longer exist, as against those that were merely not asked for. */
async function missingQueues(
  { storage }: Context,
  entries: readonly LedgerEntry[],
  read: Stores["queues"],
): Promise<Set<string>> {
  // A folder that this host lacks may be another's.
  if (storage.spansHosts) return new Set();
  const unread = [...new Set(entries.flatMap(({ key }) => queueOf(key) ?? []))].filter((id) => !read.has(id));
  const exists = await Promise.all(unread.map(async (id) => (await storage.queues.at(id)).exists()));
  return new Set(unread.filter((_id, at) => !exists[at]));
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
  const elsewhere = peers.length > 0 ? agreedNumbers(peers) : undefined;
  let next = Math.max(ledger.next_number, ...peers.map((peer) => peer.next_number));
  for (const [key, candidate] of [...unnumbered].sort(byUrgency)) {
    const agreed = elsewhere?.get(key);
    const number = agreed === undefined || taken.has(agreed) ? next++ : agreed;
    taken.add(number);
    entries.push(newEntry(candidate, number, time));
  }
  return { ...ledger, next_number: next, entries: entries.sort((left, right) => left.number - right.number) };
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

export function queueOf([kind, place]: readonly string[]): string | undefined {
  return kind === "esc" ? place : undefined;
}

export function projectOf(
  { key, project, answer }: LedgerEntry,
  queues: Stores["queues"],
): string | undefined {
  return queues.get(queueOf(key) ?? "")?.queue.project ?? project ?? answer?.subject.project;
}

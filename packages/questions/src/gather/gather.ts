// Reads what is open, and numbers it. Nothing is written, and a store that fails becomes a shortfall.

import { basename } from "node:path";
import { isRealQueue, openRegistry } from "@watchbill/decision-registry";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import type { Context, PeerLedger, Prepared, Unreadable } from "@watchbill/storage";
import { indexBy } from "../keys.ts";
import { currentLedger, type Departure, renumber } from "../ledger/numbering.ts";
import type { AwaitingClose, Question, Shortfall, Sources } from "../model.ts";
import { listQuestions, type Stores } from "./questions.ts";
import { QueueIndex } from "./queue-index.ts";

export interface Gathered extends Stores {
  /** The open questions, by number. */
  questions: Map<number, Question>;
  awaitingClose: AwaitingClose[];
  /** With the new numbers. It has not been saved. */
  ledger: Ledger;
  peers: PeerLedger[];
  /** Whether `--project` lets this project through. */
  isWanted: (project: string | undefined) => boolean;
}

type Key = readonly string[];

/** With `only`, just those items are listed and their queues read, and the ledger's others stay as they are. */
export async function gather(
  context: Context,
  sources: Sources & { upgrade?: boolean },
  stored: Ledger | undefined,
  only?: readonly Key[],
): Promise<Gathered> {
  const now = sources.now ?? context.now();
  const before = currentLedger(stored, sources, now);
  const unfinished = before.entries.filter(({ state }) => state !== "done");
  const stores = await readStores(context, sources, { now, unfinished, only });
  const { queues, registry, projects } = stores;

  const project = sources.project === undefined ? undefined : registry.spell.project(sources.project);
  const isWanted = (name: string | undefined): boolean => project === undefined || name === project;
  const named = only && new Set(only.map(keyText));
  const isNamed = (key: Key): boolean => named?.has(keyText(key)) ?? true;
  const { questions, awaitingClose, covered } = listQuestions(stores, isNamed);
  const open = questions.filter((question) => isWanted(question.project));

  const roots = projects.map(({ root }) => root);
  const { ledgers } = context.storage;
  const [peers, lostQueues] = await Promise.all([
    ledgers.peers(ledgers.locate(sources.ledger), before.seed, roots),
    missingQueues(
      context,
      unfinished.filter(({ key }) => isNamed(key)),
      queues,
    ),
  ]);
  const departureOf = (entry: LedgerEntry): Departure | undefined => {
    const { key, answer } = entry;
    const [kind, place = "", id = ""] = key;
    const wasClosedByUs = answer?.applied_at && answer.action !== "park" && !answer.subject.reconciliation;
    if (!isWanted(projectOf(entry, queues))) return undefined;
    if (!isNamed(key)) return wasClosedByUs ? "closed" : undefined;
    if (kind === "decision") return stores.hidesDecision(place) || covered.has(place) ? undefined : "closed";
    const index = queues.get(place);
    if (index ? index.hides(id) || index.isPendingMember(id) : !lostQueues.has(place)) return undefined;
    return wasClosedByUs || index?.find(id) || index?.queue.kind === "prompts" ? "closed" : "vanished";
  };
  const ledger = renumber(before, { open, departureOf }, peers, now);

  const byKey = new Map(open.map((question) => [keyText(question.key), question]));
  const numbered = new Map<number, Question>();
  for (const { key, number } of ledger.entries) {
    const question = byKey.get(keyText(key));
    if (question) numbered.set(number, question);
  }
  const awaiting = awaitingClose.filter((decision) => isWanted(decision.project));
  return { ...stores, questions: numbered, awaitingClose: awaiting, ledger, peers, isWanted };
}

async function readStores(
  context: Context,
  sources: Sources & { upgrade?: boolean },
  { now, unfinished, only }: { now: number; unfinished: readonly LedgerEntry[]; only?: readonly Key[] },
): Promise<Stores> {
  const { storage } = context;
  const registry = openRegistry(context, sources.decisionsRoot);
  const { spell } = registry;
  const [open, stamps] = await Promise.all([registry.decisions.open(), registry.decisions.queueStamps()]);
  const decisions = open.records.map(({ decision }) => ({
    ...decision,
    project: spell.project(decision.project),
    escalations_dir: spell.queue(decision.escalations_dir),
  }));

  // A brief in another folder may have numbered a queue that this one would not find.
  const keys = sources.projectRoot ? [] : [...unfinished.map(({ key }) => key), ...(only ?? [])];
  const ids = [...new Set([...stamps.map(spell.queue), ...keys.flatMap((key) => queueOf(key) ?? [])])];
  const found = await storage.queues.search({
    projectRoots: sources.projectRoot,
    ids: ids.filter(isRealQueue),
    upgrade: sources.upgrade,
  });
  const named = only?.map((key) => {
    const decision = key[0] === "esc" ? undefined : decisions.find(({ id }) => id === key[1]);
    return {
      queueId: queueOf(key) ?? decision?.escalations_dir,
      id: key[2] ?? decision?.escalation_id ?? "",
    };
  });
  const needed = named && new Set(named.map(({ queueId }) => queueId));
  const readings = await storage.queues.readOpen(
    found.records.filter(({ id }) => needed?.has(id) ?? true),
    named && new Set(named.map(({ id }) => id)),
  );
  const readPreparations = (items: readonly Key[]): Promise<Prepared> =>
    storage.preparations.read(found.projectRoots, sources.preparation, items);
  const prepared = await readPreparations(
    only ?? [
      ...readings.flatMap(({ queue, records }) => records.map(({ id }) => ["esc", queue.id, id])),
      ...decisions.map(({ id }) => ["decision", id]),
    ],
  );

  // An answer given here could not reach a record in another host's files.
  const here = new Set(found.records.map(({ id }) => id));
  const elsewhere = decisions.filter(
    ({ escalations_dir: dir }) => storage.spansHosts && isRealQueue(dir) && !here.has(dir),
  );
  const queues = new Map(readings.map((reading) => [reading.queue.id, new QueueIndex(reading)]));
  const decisionsByQueue = indexBy(decisions, ({ escalations_dir }) => [escalations_dir]);
  const entriesByQueue = indexBy(unfinished, ({ key, answer }) =>
    answer?.applied_at ? [] : [queueOf(key) ?? ""],
  );
  await Promise.all(
    [...queues].map(([id, index]) =>
      index.fetch([
        ...index.pending.flatMap(({ members }) => members),
        ...(decisionsByQueue.get(id) ?? []).flatMap(({ escalation_id }) => escalation_id || []),
        ...(entriesByQueue.get(id) ?? []).flatMap(({ key }) => key[2] ?? []),
      ]),
    ),
  );
  return {
    now,
    registry,
    queues,
    decisions: decisions.filter((decision) => !elsewhere.includes(decision)),
    hidesDecision: (id) => open.unreadable.length > 0 || elsewhere.some((decision) => decision.id === id),
    projects: found.projectRoots.map((root) => ({ name: spell.project(basename(root)), root })),
    preparations: newestByKey(prepared.records),
    lastPreparedAt: prepared.lastPreparedAt,
    readPreparations: async (items) => newestByKey((await readPreparations(items)).records),
    shortfalls: [
      ...shortfallsOf("decision_registry", open.unreadable),
      ...elsewhere.map(({ id, escalations_dir: path }) => ({
        source: "decision_registry",
        path,
        reason: `${id} can be answered only on the host that has ${path}`,
      })),
      ...shortfallsOf("escalation_queue", found.unreadable),
      ...shortfallsOf("preparation", prepared.unreadable),
    ],
  };
}

export function shortfallsOf(source: string, unreadable: readonly Unreadable[]): Shortfall[] {
  return unreadable.map(({ path, reason }) => ({ source, path, reason }));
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

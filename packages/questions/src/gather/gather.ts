// Reads what is open, and numbers it. Nothing is written, and a store that fails becomes a shortfall.

import { basename } from "node:path";
import { isRealQueue, openRegistry, type Registry } from "@watchbill/decision-registry";
import type { Ledger, LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import type { Context, PeerLedger, Unreadable } from "@watchbill/storage";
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
  registry: Registry;
  /** Apart from those of the queues, which each index keeps. */
  shortfalls: Shortfall[];
  /** Whether `--project` lets this project through. */
  isWanted: (project: string | undefined) => boolean;
}

/** `moreQueues` are read although nothing else may point at them. */
export async function gather(
  context: Context,
  sources: Sources,
  stored: Ledger | undefined,
  moreQueues: readonly string[] = [],
): Promise<Gathered> {
  const { queues: allQueues, ledgers, preparations } = context.storage;
  const now = sources.now ?? context.now();
  const before = currentLedger(stored, sources, now);
  const registry = openRegistry(context, sources.decisionsRoot);
  const { spell } = registry;

  const [open, queuesOfDecisions] = await Promise.all([
    registry.decisions.open(),
    registry.decisions.queueStamps(),
  ]);
  const decisions = open.records.map(({ decision }) => ({
    ...decision,
    project: spell.project(decision.project),
    escalations_dir: spell.queue(decision.escalations_dir),
  }));
  const unfinished = before.entries.filter(({ state }) => state !== "done");
  // A brief in another folder may have numbered a queue that this one would not find.
  const queuesOfLedger = sources.projectRoot ? [] : unfinished.flatMap(({ key }) => queueOf(key) ?? []);
  const ids = new Set([...queuesOfDecisions.map(spell.queue), ...queuesOfLedger, ...moreQueues]);
  const found = await allQueues.search({
    projectRoots: sources.projectRoot,
    ids: [...ids].filter(isRealQueue),
  });
  const [readings, prepared, peers] = await Promise.all([
    allQueues.readOpen(found.records),
    preparations.read(found.projectRoots, sources.preparation),
    ledgers.peers(ledgers.locate(sources.ledger), before.seed, found.projectRoots),
  ]);

  const queues = new Map(readings.map((reading) => [reading.queue.id, new QueueIndex(reading)]));
  const decisionsByQueue = indexBy(decisions, ({ escalations_dir }) => [escalations_dir]);
  const entriesByQueue = indexBy(unfinished, ({ key, answer }) => (answer ? [] : [queueOf(key) ?? ""]));
  await Promise.all(
    [...queues].map(([id, index]) =>
      index.fetch([
        ...index.pending.flatMap(({ members }) => members),
        ...(decisionsByQueue.get(id) ?? []).flatMap(({ escalation_id }) => escalation_id || []),
        ...(entriesByQueue.get(id) ?? []).flatMap(({ key }) => key[2] ?? []),
      ]),
    ),
  );
  const projects = found.projectRoots.map((root) => ({ name: spell.project(basename(root)), root }));
  const stores = { now, queues, decisions, projects, preparations: newestByKey(prepared.records) };
  const { questions, awaitingClose, covered } = listQuestions(stores);

  const only = sources.project === undefined ? undefined : spell.project(sources.project);
  const isWanted = (project: string | undefined): boolean => only === undefined || project === only;
  const lostQueues = await missingQueues(context, unfinished, queues);
  const departureOf = (entry: LedgerEntry): Departure | undefined => {
    const [kind, place = "", id = ""] = entry.key;
    if (!isWanted(projectOf(entry, queues))) return undefined;
    if (kind !== "esc") {
      const isHidden = covered.has(place) || open.unreadable.length > 0;
      return kind === "decision" && !isHidden ? "closed" : undefined;
    }
    const index = queues.get(place);
    if (index ? index.hides(id) || index.isPendingMember(id) : !lostQueues.has(place)) return undefined;
    return entry.answer || index?.find(id) || index?.queue.kind === "prompts" ? "closed" : "vanished";
  };
  const wanted = questions.filter(({ project }) => isWanted(project));
  const ledger = renumber(before, { open: wanted, departureOf }, peers, now);
  const byKey = new Map(wanted.map((question) => [keyText(question.key), question]));

  return {
    ...stores,
    questions: new Map(
      ledger.entries.flatMap(({ key, number }) => {
        const question = byKey.get(keyText(key));
        return question ? [[number, question]] : [];
      }),
    ),
    awaitingClose: awaitingClose.filter(({ project }) => isWanted(project)),
    ledger,
    peers,
    registry,
    shortfalls: [
      ...shortfallsOf("decision_registry", open.unreadable),
      ...shortfallsOf("escalation_queue", found.unreadable),
      ...shortfallsOf("preparation", prepared.unreadable),
    ],
    isWanted,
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
  const unread = [...new Set(entries.flatMap(({ key }) => queueOf(key) ?? []))].filter((id) => !read.has(id));
  const exists = await Promise.all(unread.map(async (id) => (await storage.queues.at(id)).exists()));
  return new Set(unread.filter((_id, at) => !exists[at]));
}

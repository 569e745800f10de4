// Finding the caller's questions, wherever it asked them.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Asker } from "@watchbill/shared/schemas/ask";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { isAskerOf } from "@watchbill/shared/session/asker";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Queue, QueueOptions, StoredAsk } from "@watchbill/storage";
import { notFound } from "../refusal.ts";
import { inheritedRuling } from "../rules/inheritance.ts";
import { readSession } from "./sessions.ts";

export interface FiledQuestion {
  queue: Queue;
  record: Escalation;
  /** Undefined for a record that was filed by another verb or program. */
  ask: StoredAsk | undefined;
  /** The caller asked it, and so may collect its answer or withdraw it. */
  isOwn: boolean;
}

/** Somewhere that an id may have been given out, and who the caller is there. */
export interface Place {
  queue: Queue;
  caller: Asker;
}

/** `queue`, its project's earlier queues, and those where the session has asked. A flag narrows them. */
export async function callerQueues(
  context: Context,
  queue: Queue,
  named: QueueOptions = {},
): Promise<Queue[]> {
  if (named.queueDir !== undefined) return [queue];
  const { queues } = context.storage;
  const [others, session] = await Promise.all([
    queues.others(queue),
    named.projectRoot === undefined ? readSession(context, context.caller) : undefined,
  ]);
  const found = [queue, ...others];
  const further = session?.queues.filter((id) => !found.some((known) => known.id === id)) ?? [];
  return [
    ...found,
    ...(await Promise.all(further.map((id) => queues.at(id)))).filter(({ kind }) => kind !== "prompts"),
  ];
}

/** The caller's questions that are pending or have an uncollected answer, oldest first. It writes nothing. */
export async function ownQuestions(context: Context, queues: readonly Queue[]): Promise<FiledQuestion[]> {
  const found = await Promise.all(
    queues.map(async (queue) => {
      const asks = (await queue.openAsks()).filter((ask) => isAskerOf(context.caller, ask, queue));
      const { questions, missing, unreadable } = await readQuestions(context, queue, asks);
      for (const reason of unreadable) context.warn(reason);
      for (const id of missing) context.warn(`the question ${id} is not in ${queue.id}; ask it again`);
      return questions;
    }),
  );
  return found.flat().sort((left, right) => askedAt(left) - askedAt(right));
}

/** The records of some asks, with the ids of those that have none and the reasons why others cannot be read. */
export async function readQuestions(
  context: Context,
  queue: Queue,
  asks: readonly StoredAsk[],
  justRead: readonly Escalation[] = [],
): Promise<{ questions: FiledQuestion[]; missing: string[]; unreadable: string[] }> {
  if (asks.length === 0) return { questions: [], missing: [], unreadable: [] };
  const known = new Map(justRead.map((record) => [record.id, record]));
  const { records, unreadable } = await queue.getMany(asks.flatMap(({ id }) => (known.has(id) ? [] : id)));
  const questions: FiledQuestion[] = [];
  const missing: string[] = [];
  for (const ask of asks) {
    const record = known.get(ask.id) ?? records.get(ask.id);
    if (record?.timestamp === ask.asked_at) questions.push({ queue, record, ask, isOwn: true });
    else if (!unreadable.has(ask.id)) missing.push(ask.id);
  }
  return {
    questions: await withClusterRulings(context, queue, questions),
    missing,
    unreadable: [...unreadable.values()].map(({ reason }) => reason),
  };
}

/**
 * Shows a pending record as closed if its cluster is. Nothing is written: the closer may be an orchestrator
 * that is still at work, and only its own close resumes the member's task.
 */
export async function withClusterRulings(
  context: Context,
  queue: Queue,
  questions: readonly FiledQuestion[],
): Promise<FiledQuestion[]> {
  const pending = questions.filter(({ record }) => isPending(record));
  const clusters = pending.length === 0 ? [] : await queue.clusters(Math.min(...pending.map(askedAt)));
  return Promise.all(
    questions.map(async (question) => {
      const { record } = question;
      const inherited = isPending(record) ? inheritedRuling(record, clusters) : undefined;
      if (inherited === undefined) return question;
      const latest = (await queue.get(record.id)) ?? record;
      if (!isPending(latest)) return { ...question, record: latest };
      context.warn(
        `${record.id} is still stored as pending; this is the ruling on its cluster ${inherited.from}`,
      );
      return { ...question, record: inherited.record };
    }),
  );
}

/** The question that a caller means by an id. Ids repeat between queues, so its own comes first. */
export async function findQuestion(places: readonly [Place, ...Place[]], id: string): Promise<FiledQuestion> {
  const [{ queue: home, caller }] = places;
  const found = (await Promise.all(places.map((place) => readQuestion(place, id)))).flatMap(
    (one) => one ?? [],
  );
  const own = found.filter(({ isOwn }) => isOwn);
  const open = own.filter(({ ask }) => !ask?.collected);
  const inProject = found.filter(({ queue }) => queue.projectRoot === home.projectRoot);
  const candidates = [open, own, inProject].find(({ length }) => length > 0) ?? [];
  const meant = own.length > 0 ? likeliest(candidates, caller) : candidates;
  if (meant[0] === undefined) throw notFound(home, id);
  if (meant.length === 1) return meant[0];
  const dirs = meant.map(({ queue }) => queue.id);
  throw new WatchbillError("ambiguous_id", `${id} names a record in each of ${dirs.join(" and ")}`, {
    hint: "Choose one with --queue-dir, or repeat the ask.",
    fields: { id, queue_dirs: dirs },
  });
}

async function readQuestion({ queue, caller }: Place, id: string): Promise<FiledQuestion | undefined> {
  const [record, asks] = await Promise.all([queue.get(id), queue.getAsks([id])]);
  if (record === undefined) return undefined;
  const ask = asks.get(id);
  if (ask?.asked_at !== record.timestamp) return { queue, record, ask: undefined, isOwn: false };
  // A session may take up its subagent's question by id: a shell cannot tell the two apart.
  const isOwn = isAskerOf({ ...caller, subagent: caller.subagent ?? ask.asker.subagent }, ask, queue);
  return { queue, record, ask, isOwn };
}

/** Of the caller's own, those asked from its folder or one around it, less any that a later one outdates. */
function likeliest(own: readonly FiledQuestion[], { worktree }: Asker): FiledQuestion[] {
  const around = own.filter(({ ask }) => `${worktree}/`.startsWith(`${ask?.asker.worktree}/`));
  const candidates = (around.length > 0 ? around : own).toSorted(
    (left, right) => askedAt(right) - askedAt(left),
  );
  const [newest, ...older] = candidates;
  if (newest === undefined || newest.ask?.asker.worktree === worktree) return candidates.slice(0, 1);
  return [
    newest,
    ...older.filter(({ record }) => (parseTimestamp(record.resolved_at) ?? Infinity) > askedAt(newest)),
  ];
}

export function askedAt({ record }: FiledQuestion): number {
  return parseTimestamp(record.timestamp) ?? 0;
}

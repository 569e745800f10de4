// What was decided: the closed questions of every project.
import { openRegistry } from "@watchbill/decision-registry";
import { answerTo } from "@watchbill/escalations/answer";
import { hasLowerTiers } from "@watchbill/escalations/queue-index";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { indexBy } from "@watchbill/shared/index-by";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Ask } from "@watchbill/shared/schemas/ask";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { ClosedHeadline } from "@watchbill/shared/schemas/escalation";
import { caseFold } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Found, Queue } from "@watchbill/storage";
import { answerIn } from "./answers/rulings.ts";

export interface HistoryQuery {
  /** Each must be somewhere in the question, its options or its answer, in any case. */
  words: readonly string[];
  project?: string;
  since?: number;
  limit?: number;
}

interface Closed {
  project: string;
  /** Undefined for a decision that is about no record. */
  queue: Queue | undefined;
  record: Omit<ClosedHeadline, "task_id" | "agent_role" | "category" | "severity" | "level">;
  stored: StoredAnswer | undefined;
}

export interface PastAnswer extends Omit<Closed, "stored"> {
  answer: StoredAnswer;
  at: number;
  /** Undefined if it was not filed with `ask`, so that nobody knows whether its agent got the answer. */
  ask?: Ask;
}

/** Newest first. `total` counts what matched, before the limit. */
export async function searchHistory(
  context: Context,
  { words, project, since = 0, limit }: HistoryQuery,
): Promise<Found<PastAnswer> & { total: number }> {
  const { decisions, spell } = openRegistry(context);
  const isWanted = (name: string): boolean => project === undefined || name === spell.project(project);
  const [found, unlinked] = await Promise.all([context.storage.queues.search({}), decisions.unlinked()]);
  const ofQueues = await Promise.all(
    found.records.filter((queue) => isWanted(queue.project ?? "")).map((queue) => closedIn(queue, since)),
  );
  const ofDecisions = unlinked.records
    .filter(({ decision }) => decision.state !== "open")
    .map(({ decision }) => closedDecision(decision, spell.project(decision.project)))
    .filter((closed) => isWanted(closed.project));

  const wanted = words.flatMap((text) => caseFold(text).match(/\S+/g) ?? []);
  const matching = [...ofQueues.flatMap(({ records }) => records), ...ofDecisions]
    .filter((closed) => wanted.length === 0 || mentionsAll(closed, wanted))
    .map((closed) => ({
      at: parseTimestamp(closed.record.resolved_at || closed.record.timestamp) ?? 0,
      ...closed,
    }))
    .filter(({ at }) => at >= since)
    .sort((left, right) => right.at - left.at);
  const records = matching
    .slice(0, limit)
    .map(({ stored, ...past }) => ({ answer: answerTo(past.record, stored), ...past }));
  await Promise.all([...indexBy(records, ({ queue }) => (queue ? [queue.id] : [])).values()].map(addAsks));
  const unreadable = [found, unlinked, ...ofQueues].flatMap((one) => one.unreadable);
  return { records, unreadable, total: matching.length };
}

async function closedIn(queue: Queue, since: number): Promise<Found<Closed>> {
  const { records, unreadable } = await queue.closedSince(since);
  const closed = records
    .filter(
      ({ record, answer }) => !isWithdrawn(record) && (answer || record.level >= 2 || !hasLowerTiers(queue)),
    )
    .map(({ record, answer }) => ({ project: queue.project ?? "", queue, record, stored: answer }));
  return { records: closed, unreadable };
}

function closedDecision(decision: Decision, project: string): Closed {
  const given = answerIn(decision.closing_evidence);
  const record = {
    id: decision.id,
    summary: decision.text,
    options: decision.options ?? [],
    timestamp: decision.filed_at,
    status: decision.state === "answered" ? "resolved" : "dismissed",
    resolution: given ?? decision.closing_evidence,
    resolved_at: decision.closed_at,
    resolved_by: given === undefined ? null : "interactive",
  };
  return { project, queue: undefined, record, stored: undefined };
}

function mentionsAll({ record, stored }: Closed, words: readonly string[]): boolean {
  const texts = [record.id, record.summary, ...record.options, record.resolution];
  if (stored) texts.push(stored.wording.question, ...stored.replaced.map(({ resolution }) => resolution));
  const text = caseFold(texts.join("\n"));
  return words.every((word) => text.includes(word));
}

async function addAsks(ofQueue: readonly PastAnswer[]): Promise<void> {
  const asks = await ofQueue[0]?.queue?.getAsks(ofQueue.map(({ record }) => record.id));
  for (const past of ofQueue) {
    const ask = asks?.get(past.record.id);
    if (ask?.asked_at === past.record.timestamp) past.ask = ask;
  }
}

// What was decided: the closed questions of every project.
import { openRegistry } from "@watchbill/decision-registry";
import { answerTo } from "@watchbill/escalations/answer";
import { hasLowerTiers } from "@watchbill/escalations/rules/audience";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Ask } from "@watchbill/shared/schemas/ask";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { ClosedHeadline } from "@watchbill/shared/schemas/escalation";
import { caseFold } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Found, Queue } from "@watchbill/storage";
import { answerIn } from "./answers/rulings.ts";
import { indexBy } from "./keys.ts";

export interface HistoryQuery {
  /** Each must be somewhere in the question, its options or its answer, in any case. */
  words: readonly string[];
  project?: string;
  since?: number;
  limit?: number;
}

export interface PastAnswer {
  project: string;
  /** Undefined for a decision that is about no record. */
  queue: Queue | undefined;
  record: Pick<ClosedHeadline, "id" | "status" | "summary" | "timestamp">;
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
  const isWanted = (name: string = ""): boolean => project === undefined || name === spell.project(project);
  const [found, unlinked] = await Promise.all([context.storage.queues.search({}), decisions.unlinked()]);
  const ofQueues = await Promise.all(
    found.records.filter((queue) => isWanted(queue.project)).map((queue) => closedIn(queue, since)),
  );
  const ofDecisions = unlinked.records
    .filter(({ decision }) => decision.state !== "open")
    .map(({ decision }) => pastDecision(decision, spell.project(decision.project)))
    .filter((past) => isWanted(past.project) && past.at >= since);

  const wanted = words.flatMap((text) => caseFold(text).match(/\S+/g) ?? []);
  const matching = [...ofQueues.flatMap(({ records }) => records), ...ofDecisions]
    .filter((past) => wanted.length === 0 || mentionsAll(past, wanted))
    .sort((left, right) => right.at - left.at);
  const records = matching.slice(0, limit);
  await Promise.all([...indexBy(records, ({ queue }) => (queue ? [queue.id] : [])).values()].map(addAsks));
  const unreadable = [found, unlinked, ...ofQueues].flatMap((one) => one.unreadable);
  return { records, unreadable, total: matching.length };
}

async function closedIn(queue: Queue, since: number): Promise<Found<PastAnswer>> {
  const { records, unreadable } = await queue.closedSince(since);
  const asked = records.filter(
    ({ record, answer }) => !isWithdrawn(record) && (answer || record.level >= 2 || !hasLowerTiers(queue)),
  );
  const past = asked.map(({ record, answer }) => ({
    project: queue.project ?? "",
    queue,
    record,
    answer: answerTo(record, answer),
    at: parseTimestamp(record.resolved_at ?? record.timestamp) ?? 0,
  }));
  return { records: past, unreadable };
}

function pastDecision(decision: Decision, project: string): PastAnswer {
  const { id, state, text: summary, filed_at: timestamp, closed_at: resolved_at } = decision;
  const given = answerIn(decision.closing_evidence);
  const record = {
    ...{ id, summary, timestamp, resolved_at, options: decision.options ?? [] },
    status: state === "answered" ? "resolved" : "dismissed",
    resolution: given ?? decision.closing_evidence,
    resolved_by: given === undefined ? null : "interactive",
  };
  const at = parseTimestamp(resolved_at || timestamp) ?? 0;
  return { project, queue: undefined, record, answer: answerTo(record), at };
}

function mentionsAll({ record, answer }: PastAnswer, words: readonly string[]): boolean {
  const { wording, resolution, replaced } = answer;
  const texts = [record.id, record.summary, wording.question, resolution];
  for (const { text } of wording.options) texts.push(text);
  for (const earlier of replaced) texts.push(earlier.resolution);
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

// What a project answered when it was asked the same before. Each queue has a bounded cache of its last
// answers, which is brought up to date from the questions that have closed since.

import { messageOf } from "@watchbill/shared/errors";
import { ellipsize } from "@watchbill/shared/text";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { Context, Queue, TableKind } from "@watchbill/storage";
import * as z from "zod/mini";
import { answerTo } from "./answer.ts";
import { hasLowerTiers } from "./queue-index.ts";

/** It is only ever shown. */
export interface EarlierAnswer {
  id: string;
  question: string;
  resolution: string;
  answeredAt: string;
}

const ANSWERS_KEPT = 2000;
const LONGEST_TEXT = 200;
/** Twice the shared words, over all the words of both questions. */
const ALIKE = 0.8;

/** An answer, after the distinct words of its question. */
type Row = [words: string, id: string, question: string, resolution: string, answeredAt: string];

const cacheSchema = z.lazy(() =>
  z.object({
    until: z.number(),
    /** Newest first. */
    rows: z.custom<Row[]>((rows) => Array.isArray(rows) && rows.every((row) => typeof row?.[0] === "string")),
  }),
);
type Cache = z.output<typeof cacheSchema>;

const CACHES: TableKind<Cache> = {
  name: "earlier-answers",
  parse: (value, source) => validate(cacheSchema, value, source),
};

interface Reading {
  /** Whether the cache may be written. */
  save: boolean;
  /** Records that the caller has just found pending. */
  pending?: readonly { id: string }[];
}

/** Gives a function that finds the answer to the same question in this queue, or else to nearly the same. */
export async function readEarlierAnswers(
  context: Context,
  queue: Queue,
  reading: Reading,
): Promise<(question: string) => EarlierAnswer | undefined> {
  const rows = await currentRows(context, queue, reading).catch((error: unknown): Row[] => {
    context.warn(`earlier answers are not shown: ${messageOf(error)}`);
    return [];
  });
  const sizes: number[] = [];
  const rowsWith = new Map<string, number[]>();
  for (const [index, [words]] of rows.entries()) {
    const split = words.split(" ");
    sizes.push(split.length);
    for (const word of split) {
      if (!rowsWith.has(word)) rowsWith.set(word, []);
      rowsWith.get(word)?.push(index);
    }
  }
  return (asked) => {
    const words = rows.length === 0 ? "" : wordsOf(asked);
    if (words === "") return undefined;
    const own = words.split(" ");
    const shared = new Uint8Array(rows.length);
    const alike: number[] = [];
    for (const word of own) {
      for (const index of rowsWith.get(word) ?? []) {
        const count = (shared[index] ?? 0) + 1;
        shared[index] = count;
        if (2 * count >= ALIKE * (own.length + (sizes[index] ?? 0))) alike.push(index);
      }
    }
    const row = rows[alike.find((index) => rows[index]?.[0] === words) ?? Math.min(...alike)];
    return row && { id: row[1], question: row[2], resolution: row[3], answeredAt: row[4] };
  };
}

async function currentRows(
  { storage }: Context,
  queue: Queue,
  { save, pending = [] }: Reading,
): Promise<Row[]> {
  const caches = storage.table(CACHES);
  const cache = (await caches.get(queue.id).catch(() => undefined)) ?? { until: 0, rows: [] };
  const closed = (
    await queue.closedSince(cache.until + 1, 2 * ANSWERS_KEPT, new Set(pending.map(({ id }) => id)))
  ).records
    .map((past) => ({ ...past, at: parseTimestamp(past.record.resolved_at) ?? 0 }))
    .filter(({ at }) => at > cache.until)
    .sort((left, right) => right.at - left.at);
  if (closed[0] === undefined) return cache.rows;

  const rows = new Map<string, Row>();
  const changed = new Set(closed.map(({ record }) => record.id));
  for (const { record, answer: stored } of closed) {
    if (record.status !== "resolved" || (record.level < 2 && hasLowerTiers(queue))) continue;
    const { wording, resolution } = answerTo(record, stored);
    const words = wordsOf(record.summary);
    const [question, answer] = [
      ellipsize(wording.question, LONGEST_TEXT),
      ellipsize(resolution, LONGEST_TEXT),
    ];
    if (!rows.has(words)) rows.set(words, [words, record.id, question, answer, record.resolved_at ?? ""]);
  }
  for (const row of cache.rows) if (!rows.has(row[0]) && !changed.has(row[1])) rows.set(row[0], row);
  const kept = [...rows.values()].slice(0, ANSWERS_KEPT);
  if (save) await caches.put(queue.id, { until: closed[0].at, rows: kept });
  return kept;
}

function wordsOf(question: string): string {
  const words = ellipsize(question, LONGEST_TEXT)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return [...new Set(words)].join(" ");
}

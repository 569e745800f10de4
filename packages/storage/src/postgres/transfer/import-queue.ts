import { basename } from "node:path";
import { listFolder, readText } from "@watchbill/shared/files";
import { type ClosedHeadline, escalationSchema } from "@watchbill/shared/schemas/escalation";
import { walkArchive } from "../../files/queue/archive.ts";
import { lastIssued, splitId } from "../../files/queue/counter.ts";
import { isRecordName, type QueueFolder } from "../../files/queue/layout.ts";
import { lookUp, recordNames } from "../../files/queue/read.ts";
import type { Queue } from "../../interface/queue.ts";
import type { Unreadable } from "../../interface/results.ts";
import { ASK_COLUMNS, askRow, RECORD_COLUMNS, recordRow } from "../queue/writer.ts";
import { parseChecked } from "../rows.ts";
import type { Copier, Source } from "./copier.ts";

interface StoredRecord extends Source {
  record: Pick<ClosedHeadline, "status" | "resolved_at"> & { members: string[] };
  isPruned: boolean;
}

export interface ImportedQueue {
  copied: number;
  clashes: string[];
  /** The clashes that are open, or have an answer that nobody has collected. */
  unfinished: string[];
  unreadable: Unreadable[];
}

/** Copies a queue's records, with their asks, answers and counters, in one transaction. */
export async function importQueue(
  copier: Copier,
  from: Queue,
  folder: QueueFolder,
  to: Queue,
): Promise<ImportedQueue> {
  const { records, unreadable } = await readRecords(from, folder);
  const ids = records.map(({ key }) => key);
  const [asks, answers] = await Promise.all([from.getAsks(ids), from.getAnswers(ids)]);
  const counters = countersOf(folder, ids).map((counter) => ({ ...counter, queue: to.id }));

  return to.write({ asks: true, queue: true }, async () => {
    await copier.insert(
      "queue text, key text, last bigint",
      counters,
      `insert into watchbill.counters as c select * from given
       on conflict (queue, key) do update set last = greatest(c.last, excluded.last)`,
    );
    const sorted = await copier.sort(
      to.id,
      records,
      "select body from watchbill.records where queue = $a and id = $b",
    );
    const clashes = withTheirClusters(sorted.clashing, sorted.fresh);
    const fresh = sorted.fresh.filter(({ key }) => !clashes.has(key));
    const now = copier.db.connection.now();
    await copier.insert(
      `${RECORD_COLUMNS}, is_pruned boolean`,
      fresh.map(({ key, body, record, isPruned }) => ({
        ...recordRow(to.id, key, body, record, now),
        is_pruned: isPruned,
      })),
      "insert into watchbill.records select *, null from given",
    );
    await copier.insert(
      ASK_COLUMNS,
      fresh.flatMap(({ key }) => asks.get(key) ?? []).map((ask) => askRow(to.id, ask)),
      "insert into watchbill.asks select * from given",
    );
    await copier.insert(
      "queue text, id text, body text",
      fresh
        .filter(({ key }) => answers.has(key))
        .map(({ key }) => ({ queue: to.id, id: key, body: JSON.stringify(answers.get(key)) })),
      "insert into watchbill.answers select * from given",
    );
    await copier.remember(to.id, fresh);
    const unfinished = records.flatMap(({ key, record }) =>
      clashes.has(key) && (record.status === "pending" || asks.get(key)?.collected === null) ? key : [],
    );
    return { copied: fresh.length, clashes: [...clashes], unfinished, unreadable };
  });
}

async function readRecords(
  queue: Queue,
  folder: QueueFolder,
): Promise<{ records: StoredRecord[]; unreadable: Unreadable[] }> {
  const names = recordNames(folder.dir);
  walkArchive(folder, (_folder, name) => isRecordName(name) && names.push(name));
  const { records, unreadable } = lookUp(
    folder,
    names.map((name) => basename(name, ".json")),
    (path): StoredRecord | undefined => {
      const body = readText(path);
      if (body === undefined) return undefined;
      const { status, resolved_at, members } = parseChecked(escalationSchema, body, path);
      return {
        key: basename(path, ".json"),
        body,
        record: { status, resolved_at, members },
        isPruned: false,
      };
    },
  );
  for (const { record } of (await queue.closedSince(0)).records) {
    if (records.has(record.id) || unreadable.has(record.id)) continue;
    records.set(record.id, {
      key: record.id,
      body: JSON.stringify(record),
      record: { ...record, members: [] },
      isPruned: true,
    });
  }
  return { records: [...records.values()], unreadable: [...unreadable.values()] };
}

/** In the database, a cluster's member with a clashing id would be someone else's question. */
function withTheirClusters(clashing: readonly StoredRecord[], others: readonly StoredRecord[]): Set<string> {
  const ids = new Set(clashing.map(({ key }) => key));
  const clusters = others.filter(({ record }) => record.members.length > 0);
  for (const id of ids) for (const { key, record } of clusters) if (record.members.includes(id)) ids.add(key);
  return ids;
}

function countersOf(folder: QueueFolder, ids: readonly string[]): { key: string; last: number }[] {
  const keys = listFolder(folder.dir).flatMap((name) => /^esc-(.+)\.seq$/.exec(name)?.[1] ?? []);
  const highest = new Map(keys.map((key) => [key, lastIssued(folder, key)]));
  for (const { key, number } of ids.flatMap((id) => splitId(id) ?? [])) {
    highest.set(key, Math.max(number, highest.get(key) ?? 0));
  }
  return [...highest].map(([key, last]) => ({ key, last }));
}

import { closedHeadlineSchema, type Escalation } from "@watchbill/shared/schemas/escalation";
import { compareText } from "@watchbill/shared/text";
import type { Pruned } from "../../interface/queue.ts";
import type { Database } from "../client/database.ts";
import { parseChecked, readRows } from "../rows.ts";
import type { DatabaseQueue } from "./queue.ts";

const AT_ONCE = 2000;

/** Cuts old records down to their headlines. */
export async function pruneQueue(
  db: Database,
  queue: DatabaseQueue,
  cutoff: number,
  apply: boolean,
): Promise<Pruned> {
  const rows = await db.read<{ id: string }>(
    "select id from watchbill.records where queue = $a and closed_at < $b::bigint and not is_pruned",
    queue.id,
    `${Math.floor(cutoff)}`,
  );
  const old = rows.map(({ id }) => id).sort(compareText);
  let deleted: string[] = [];
  for (let start = 0; start < old.length; start += AT_ONCE) {
    const pruneSome = async (): Promise<string[]> => {
      const ids = await withoutNeeded(queue, old.slice(start, start + AT_ONCE));
      if (apply) await keepOnlyHeadlines(db, queue, ids);
      return ids;
    };
    // With the queue's lock held, no promotion can name a record that is about to go.
    deleted = deleted.concat(await (apply ? queue.write({ queue: true }, pruneSome) : pruneSome()));
  }
  const gone = new Set(deleted);
  const kept = old.filter((id) => !gone.has(id));
  return { archived: [], deleted, kept, locks_removed: 0, temporary_files_removed: apply ? 0 : null };
}

/** Leaves out uncollected answers, and the members of open clusters at any depth. */
async function withoutNeeded(queue: DatabaseQueue, ids: readonly string[]): Promise<string[]> {
  const [pending, asks] = await Promise.all([queue.pending(), queue.openAsks()]);
  // A record that cannot be read may be a cluster, and any other may be its member.
  if (pending.unreadable.length > 0) return [];
  const members = new Set<string>();
  for (let records: Escalation[] = pending.records; records.length > 0; ) {
    const next = records
      .flatMap((record) => record.members)
      .filter((id) => !members.has(id) && members.add(id));
    records = [...(await queue.getMany(next)).records.values()];
  }
  const uncollected = new Set(asks.map(({ id }) => id));
  return ids.filter((id) => !members.has(id) && !uncollected.has(id));
}

async function keepOnlyHeadlines(db: Database, queue: DatabaseQueue, ids: readonly string[]): Promise<void> {
  const { records } = readRows(queue.id, await queue.rowsOf(ids), ({ key, body }, source) => ({
    queue: queue.id,
    id: key,
    body: JSON.stringify(parseChecked(closedHeadlineSchema, body, source)),
  }));
  await db.withRows(
    "queue text, id text, body text",
    records,
    `update watchbill.records r set body = g.body, is_pruned = true, is_cluster = false
     from given g where (r.queue, r.id) = (g.queue, g.id)`,
  );
  if (queue.kind !== "prompts") return;
  await db.withRows(
    "queue text, id text, body text",
    records,
    "delete from watchbill.answers a using given g where (a.queue, a.id) = (g.queue, g.id)",
  );
}

import { indentedJson, parseJsonForRewrite } from "@watchbill/shared/json";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import type { Ask } from "@watchbill/shared/schemas/ask";
import { type Escalation, escalationSchema, isClosed } from "@watchbill/shared/schemas/escalation";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import { checkId, idKeyOf } from "../../interface/ids.ts";
import type { QueueLocks, QueueWriter, StoredAsk } from "../../interface/queue.ts";
import { reportWritten } from "../../written.ts";
import type { Database } from "../client/database.ts";
import { withinLimit } from "../rows.ts";
import type { DatabaseQueue } from "./queue.ts";

export const RECORD_COLUMNS = "queue text, id text, body text, closed_at bigint, is_cluster boolean";
export const ASK_COLUMNS =
  "queue text, id text, body text, fingerprint text, is_keyed boolean, is_open boolean";

type Indexed = Pick<Escalation, "status" | "resolved_at"> & Partial<Pick<Escalation, "members">>;

export function recordRow(queue: string, id: string, body: string, record: Indexed, now: number): object {
  const closed_at = isClosed(record)
    ? Math.max(0, Math.floor(parseTimestamp(record.resolved_at) ?? now))
    : null;
  return {
    queue,
    id,
    body: withinLimit(body, `${queue}/${id}`),
    closed_at,
    is_cluster: Boolean(record.members?.length),
  };
}

export function askRow(queue: string, { id, ...ask }: StoredAsk): object {
  return {
    queue,
    id,
    body: indentedJson(ask),
    fingerprint: ask.fingerprint,
    is_keyed: ask.keyed,
    is_open: !ask.collected,
  };
}

/** The writes of one transaction, whose locks are held. */
export class DatabaseWriter implements QueueWriter {
  readonly #db: Database;
  readonly #queue: DatabaseQueue;
  readonly #locks: QueueLocks;
  /** `stored` is as the row has it, so that a rewrite alters no field that it does not mean to. */
  readonly #loaded = new Map<string, { record: Escalation; stored: object }>();

  constructor(db: Database, queue: DatabaseQueue, locks: QueueLocks) {
    this.#db = db;
    this.#queue = queue;
    this.#locks = locks;
  }

  async load(ids: readonly string[]): Promise<Map<string, Escalation>> {
    const records = new Map<string, Escalation>();
    for (const { key, body } of await this.#queue.rowsOf(ids.map((id) => checkId(id)))) {
      const source = `${this.#queue.id}/${key}`;
      const stored = parseJsonForRewrite(body, source);
      const record = validate(escalationSchema, stored, source);
      this.#loaded.set(key, { record, stored: stored as object });
      records.set(key, record);
    }
    return records;
  }

  async nextId(): Promise<string> {
    if (this.#locks.task === undefined) throw new Error("an id is issued only under a task's lock");
    const key = idKeyOf(this.#locks.task);
    const [row] = await this.#db.query<{ last: string; is_used: boolean }>(
      `insert into watchbill.counters as c values ($1, $2, $3::bigint + 1)
       on conflict (queue, key) do update set last = greatest(c.last + 1, excluded.last)
       returning last::text,
         exists (select from watchbill.records where queue = $1 and id = 'esc-' || $2 || '-' || c.last) as is_used`,
      this.#queue.id,
      key,
      this.#queue.lastInFiles(key),
    );
    return row?.is_used ? this.nextId() : checkId(`esc-${key}-${row?.last}`);
  }

  async create(record: Escalation, ask?: Ask): Promise<void> {
    const { id } = record;
    await this.#db.withRows(
      RECORD_COLUMNS,
      [recordRow(this.#queue.id, checkId(id), indentedJson(record), record, this.#db.connection.now())],
      "insert into watchbill.records select * from given",
    );
    if (ask !== undefined) {
      await this.#db.withRows(
        ASK_COLUMNS,
        [askRow(this.#queue.id, { ...ask, id })],
        "insert into watchbill.asks select * from given",
      );
    }
    this.#report([id]);
  }

  async update(changes: ReadonlyMap<string, Partial<Escalation>>): Promise<void> {
    const locked = new Set(this.#locks.records);
    const rows = [...changes].map(([id, changed]) => {
      const before = this.#loaded.get(id);
      if (before === undefined || !locked.has(id)) throw new Error(`${id} is not locked and loaded`);
      const after = { record: { ...before.record, ...changed }, stored: { ...before.stored, ...changed } };
      this.#loaded.set(id, after);
      return recordRow(
        this.#queue.id,
        id,
        indentedJson(after.stored),
        after.record,
        this.#db.connection.now(),
      );
    });
    await this.#db.withRows(
      RECORD_COLUMNS,
      rows,
      `update watchbill.records r set body = g.body, closed_at = g.closed_at, is_cluster = g.is_cluster
       from given g where (r.queue, r.id) = (g.queue, g.id)`,
    );
    this.#report([...changes.keys()]);
  }

  // An upsert would count as an insert, which an agent's host may make only for an open question.
  async saveAsks(asks: readonly StoredAsk[]): Promise<void> {
    await this.#db.withRows(
      ASK_COLUMNS,
      asks.map((ask) => askRow(this.#queue.id, ask)),
      `, changed as (
         update watchbill.asks a set body = g.body, fingerprint = g.fingerprint, is_keyed = g.is_keyed, is_open = g.is_open
         from given g where (a.queue, a.id) = (g.queue, g.id) returning a.id)
       insert into watchbill.asks select * from given where id not in (select id from changed)`,
    );
  }

  async removeAsks(ids: readonly string[]): Promise<void> {
    await this.#db.withRows(
      "queue text, id text",
      ids.map((id) => ({ queue: this.#queue.id, id })),
      "delete from watchbill.asks a using given g where (a.queue, a.id) = (g.queue, g.id)",
    );
  }

  async saveAnswers(answers: ReadonlyMap<string, StoredAnswer>): Promise<void> {
    await this.#db.withRows(
      "queue text, id text, body text",
      [...answers].map(([id, answer]) => ({ queue: this.#queue.id, id, body: JSON.stringify(answer) })),
      "insert into watchbill.answers select * from given on conflict (queue, id) do update set body = excluded.body",
    );
  }

  #report(ids: readonly string[]): void {
    this.#db.afterCommit(() => reportWritten(ids.map((id) => ["esc", this.#queue.id, id])));
  }
}

import { answerSchema, type StoredAnswer } from "@watchbill/shared/schemas/answer";
import { askSchema } from "@watchbill/shared/schemas/ask";
import {
  closedHeadlineSchema,
  type Escalation,
  escalationSchema,
  type Headline,
  headlineSchema,
  statusSchema,
} from "@watchbill/shared/schemas/escalation";
import { ifPending } from "../../files/queue/read.ts";
import { checkId, isUsableId } from "../../interface/ids.ts";
import type { PastQuestion, QueueReader, StoredAsk } from "../../interface/queue.ts";
import { type Found, type Lookup, unreadableAt, type Warn } from "../../interface/results.ts";
import type { Database } from "../client/database.ts";
import { type KeyedRow, parseChecked, readRows } from "../rows.ts";

const RECORDS = "select id as key, body from watchbill.records where queue = $a and not is_pruned";
const ASKS = "select id as key, body from watchbill.asks where queue = $a";
const PAGE = 5000;

const recordIn = ({ body }: KeyedRow, source: string): Escalation =>
  parseChecked(escalationSchema, body, source);

export class DatabaseQueueReader implements QueueReader {
  readonly id: string;
  protected readonly db: Database;
  readonly #warn: Warn;

  constructor(db: Database, id: string, warn: Warn) {
    this.db = db;
    this.id = id;
    this.#warn = warn;
  }

  pending(): Promise<Found<Escalation>> {
    return this.#find(`${RECORDS} and closed_at is null`, (row, source) => ifPending(recordIn(row, source)));
  }

  headlines(): Promise<Found<Headline>> {
    return this.#find(`${RECORDS} and closed_at is null`, ({ body }, source) =>
      ifPending(parseChecked(headlineSchema, body, source)),
    );
  }

  async versions(ids?: readonly string[]): Promise<Map<string, string>> {
    const query =
      "select id as key, xmin::text as body from watchbill.records where queue = $a and closed_at is null";
    const rows = await (ids
      ? this.#each(`${query} and id = $b`, ids)
      : this.db.read<KeyedRow>(query, this.id));
    return new Map(readRows(this.id, rows, ({ key, body }) => [key, body] as const).records);
  }

  async get(id: string): Promise<Escalation | undefined> {
    const [row] = await this.rowsOf([checkId(id)]);
    return row && recordIn(row, `${this.id}/${id}`);
  }

  getMany(ids: Iterable<string>): Promise<Lookup<Escalation>> {
    return this.#lookUp(ids, recordIn);
  }

  statuses(ids: Iterable<string>): Promise<Lookup<string>> {
    return this.#lookUp(ids, ({ body }, source) => parseChecked(statusSchema, body, source).status);
  }

  async all(keep: (record: Escalation) => boolean = () => true): Promise<Found<Escalation>> {
    const pages: Found<Escalation>[] = [];
    for (let after: string | undefined = ""; after !== undefined; ) {
      const rows: KeyedRow[] = await this.db.read(
        `${RECORDS} and id > $b order by id limit ${PAGE}`,
        this.id,
        after,
      );
      pages.push(readRows(this.id, rows, (row, source) => [recordIn(row, source)].find(keep)));
      after = rows[PAGE - 1]?.key;
    }
    return {
      records: pages.flatMap(({ records }) => records),
      unreadable: pages.flatMap(({ unreadable }) => unreadable),
    };
  }

  async closedSince(since: number, latest?: number): Promise<Found<PastQuestion>> {
    const rows = await this.db.read<KeyedRow & { answer: string | null }>(
      `select id as key, body, (select body from watchbill.answers a where (a.queue, a.id) = (r.queue, r.id)) as answer
       from watchbill.records r where queue = $a and closed_at >= $b::bigint
       order by closed_at desc limit ${latest ?? "all"}`,
      this.id,
      `${Math.ceil(Math.max(0, since))}`,
    );
    return readRows(this.id, rows, ({ body, answer }, source) => ({
      record: parseChecked(closedHeadlineSchema, body, source),
      answer: answer === null ? undefined : parseChecked(answerSchema, answer, source),
    }));
  }

  async clusters(since: number): Promise<Escalation[]> {
    const query = `${RECORDS} and is_cluster and (closed_at is null or closed_at >= $b::bigint)`;
    return (await this.#find(query, recordIn, `${Math.floor(Math.max(0, since))}`)).records;
  }

  async openAsks(): Promise<StoredAsk[]> {
    return this.#asksIn(await this.db.read(`${ASKS} and is_open`, this.id));
  }

  async findAsks(fingerprints: readonly string[]): Promise<StoredAsk[]> {
    const asks = this.#asksIn(
      await this.#each(`${ASKS} and fingerprint = $b and (is_open or is_keyed)`, fingerprints),
    );
    return [...asks.filter((ask) => !ask.collected), ...asks.filter((ask) => ask.collected)];
  }

  async getAsks(ids: Iterable<string>): Promise<Map<string, StoredAsk>> {
    return new Map(this.#asksIn(await this.#each(`${ASKS} and id = $b`, ids)).map((ask) => [ask.id, ask]));
  }

  async getAnswers(ids: Iterable<string>): Promise<Map<string, StoredAnswer>> {
    const rows = await this.#each(
      "select id as key, body from watchbill.answers where queue = $a and id = $b",
      ids,
    );
    return new Map(
      rows.map(({ key, body }) => [key, parseChecked(answerSchema, body, `the answer to ${this.id}/${key}`)]),
    );
  }

  /** The text of those records that exist, in the order given. */
  rowsOf(ids: Iterable<string>): Promise<KeyedRow[]> {
    return this.#each(`${RECORDS} and id = $b`, ids);
  }

  async #find<Value>(
    query: string,
    read: (row: KeyedRow, source: string) => Value | undefined,
    value?: string,
  ): Promise<Found<Value>> {
    return readRows(this.id, await this.db.read<KeyedRow>(query, this.id, value), read);
  }

  async #each(query: string, values: Iterable<string>): Promise<KeyedRow[]> {
    const usable = [...new Set(values)].filter(isUsableId);
    return (await Promise.all(usable.map((value) => this.db.read<KeyedRow>(query, this.id, value)))).flat();
  }

  async #lookUp<Value>(
    given: Iterable<string>,
    read: (row: KeyedRow, source: string) => Value,
  ): Promise<Lookup<Value>> {
    const ids = [...given];
    const found = readRows(
      this.id,
      await this.rowsOf(ids),
      (row, source) => [row.key, read(row, source)] as const,
    );
    const unreadable = new Map(found.unreadable.map((fault) => [fault.id ?? "", fault]));
    for (const id of ids) {
      try {
        checkId(id);
      } catch (error) {
        unreadable.set(id, unreadableAt(this.id, error, id));
      }
    }
    return { records: new Map(found.records), unreadable };
  }

  #asksIn(rows: readonly KeyedRow[]): StoredAsk[] {
    const found = readRows(this.id, rows, ({ key, body }, source) => ({
      ...parseChecked(askSchema, body, source),
      id: key,
    }));
    for (const { id, reason } of found.unreadable) this.#warn(`cannot tell who asked ${id}: ${reason}`);
    return found.records;
  }
}

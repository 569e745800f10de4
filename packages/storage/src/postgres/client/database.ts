import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { WatchbillError } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import type { Sql, TransactionSql } from "postgres";
import type { Fence } from "../../fenced.ts";
import { safeName } from "../../interface/leases.ts";
import { isUnreachable } from "../../interface/results.ts";
import { Batches } from "./batch.ts";
import type { Connection } from "./connection.ts";
import { type Lock, lockNumbers, lockWait } from "./locks.ts";

type Parameter = string | number | boolean | null;

const TEXT = 25;
const ASK_AFTER_COMMIT_FOR = 2 * SECOND;

interface Transaction {
  connection: Connection;
  sql: TransactionSql;
  batches: Batches;
  afterCommit: (() => void)[];
  isOpen: boolean;
}

const transactions = new AsyncLocalStorage<Transaction>();

/** Queries and transactions. Whatever is called inside a transaction's work joins that transaction. */
export class Database {
  readonly connection: Connection;
  readonly #fence: Fence | undefined;
  readonly #batches = new Batches();

  constructor(connection: Connection, fence?: Fence) {
    this.connection = connection;
    this.#fence = fence;
  }

  query<Row>(text: string, ...parameters: Parameter[]): Promise<Row[]> {
    const joined = this.#transaction;
    if (joined) return this.#send(joined.sql, text, parameters);
    return this.connection.use(({ main, spare, isMainBusy }) =>
      this.#send(isMainBusy ? spare : main, text, parameters),
    );
  }

  /** Runs a query whose arguments are named `$a` and `$b`. Those made together share a round trip. */
  read<Row>(text: string, a: string = "", b: string = ""): Promise<Row[]> {
    return this.together(text, [a, b], async (inputs) => {
      // The limit tells the planner how many there are, and `offset 0` keeps it from scanning a whole table.
      const rows = await this.query<Row & { nth: number }>(
        `select given.nth::int, found.*
         from (select * from json_array_elements($1::json) with ordinality e(pair, nth) limit ${inputs.length}) given,
         lateral (${text.replaceAll("$a", "(given.pair->>0)").replaceAll("$b", "(given.pair->>1)")} offset 0) found`,
        JSON.stringify(inputs),
      );
      const outputs = inputs.map((): Row[] => []);
      for (const row of rows) outputs[row.nth - 1]?.push(row);
      return outputs;
    });
  }

  /** Runs a statement in which `given` is a table of the rows, with these columns. No rows run nothing. */
  async withRows<Row>(columns: string, rows: readonly object[], statement: string): Promise<Row[]> {
    if (rows.length === 0) return [];
    const given = `with given as (select * from json_to_recordset($1::json) as given(${columns}))`;
    return this.query(`${given} ${statement}`, JSON.stringify(rows));
  }

  together<Input, Output>(
    name: string,
    input: Input,
    run: (inputs: Input[]) => Promise<Output[]>,
  ): Promise<Output> {
    return (this.#transaction?.batches ?? this.#batches).add(name, input, run);
  }

  /** As with files, what `work` wrote before it threw is kept, unless the database itself refused something. */
  async write<Result>(locks: readonly Lock[], work: () => Promise<Result>): Promise<Result> {
    const joined = this.#transaction;
    if (joined) return this.#begin(joined.sql, locks).then(work);
    const afterCommit: (() => void)[] = [];
    const outcome = await this.#transact(locks, async (sql) => {
      const transaction = {
        connection: this.connection,
        sql,
        batches: new Batches(),
        afterCommit,
        isOpen: true,
      };
      const [settled] = await Promise.allSettled([transactions.run(transaction, async () => work())]);
      transaction.isOpen = false;
      if (settled.status === "rejected" && isUnreachable(settled.reason)) throw settled.reason;
      return settled;
    });
    for (const callback of afterCommit) callback();
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  afterCommit(callback: () => void): void {
    this.#transaction?.afterCommit.push(callback);
  }

  get #transaction(): Transaction | undefined {
    const transaction = transactions.getStore();
    return transaction?.isOpen && transaction.connection === this.connection ? transaction : undefined;
  }

  async #transact<Result>(
    locks: readonly Lock[],
    work: (sql: TransactionSql) => Promise<Result>,
  ): Promise<Result> {
    let committing: { id: string; result: Result } | undefined;
    try {
      await this.connection.use(async (session) => {
        const takesMain = !session.isMainBusy;
        session.isMainBusy = true;
        try {
          await (takesMain ? session.main : session.spare).begin(
            "isolation level read committed",
            async (sql) => {
              committing = { id: await this.#begin(sql, locks), result: await work(sql) };
            },
          );
        } finally {
          if (takesMain) session.isMainBusy = false;
        }
      });
    } catch (cause) {
      const error = this.connection.fail(cause);
      if (committing === undefined || !isUnreachable(error)) throw error;
      await this.#confirm(committing.id, error);
    }
    return committing?.result as Result;
  }

  /** The reply to a commit was lost, but the server knows what became of it. */
  async #confirm(id: string, error: WatchbillError): Promise<void> {
    const deadline = Date.now() + ASK_AFTER_COMMIT_FOR;
    const timeUp = delay(ASK_AFTER_COMMIT_FOR, [], { ref: false });
    for (; Date.now() < deadline; await delay(200)) {
      const asking = this.query<{ status: string }>("select pg_xact_status($1::xid8) as status", id);
      const [row] = await Promise.race([asking.catch(() => []), timeUp]);
      if (row?.status === "committed") return;
      if (row?.status === "aborted") throw error;
    }
    const message = `${error.message}. The write may have been saved`;
    throw new WatchbillError(error.code, message, { hint: error.hint, fields: { may_be_saved: true } });
  }

  /** Checks the fence, takes the locks and gives the transaction's id. Each try is short, so that silence means a fault. */
  async #begin(sql: TransactionSql, locks: readonly Lock[]): Promise<string> {
    const { lease, token = null } = this.#fence ?? {};
    const wait = lockWait(locks);
    for (;;) {
      const [row] = await this.#send<{ id: string | null }>(
        sql,
        "select watchbill.begin_write($1::bigint[], $2::int, $3, $4::bigint) as id",
        [`{${lockNumbers(locks)}}`, wait.nextTry(), lease === undefined ? null : safeName(lease), token],
      );
      if (row?.id) return row.id;
    }
  }

  async #send<Row>(sql: Sql | TransactionSql, text: string, parameters: Parameter[]): Promise<Row[]> {
    try {
      // With their types given, the driver need not ask the server for them first.
      const typed = parameters.map((value) => sql.typed(value === null ? null : `${value}`, TEXT));
      return [...(await sql.unsafe(text, typed))] as Row[];
    } catch (error) {
      throw this.connection.fail(error);
    }
  }
}

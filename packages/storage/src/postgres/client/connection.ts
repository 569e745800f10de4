import { setTimeout as delay } from "node:timers/promises";
import { codeOf, WatchbillError } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import postgres, { type Sql } from "postgres";
import { isUnreachable } from "../../interface/results.ts";
import { SCHEMA_VERSION } from "../schema/version.ts";
import { explain, notSetUp, unreachable } from "./errors.ts";
import type { Slot } from "./slots.ts";
import { TICKING_TIMERS } from "./timers.ts";

const IDLE_TIME = 50;
/** A verb makes several calls, and must not wait for a dead server once for each. */
const FAIL_FAST_FOR = SECOND / 2;
const TOO_MANY_CONNECTIONS = "53300";
const LOOPBACK = /(@|:\/\/)(localhost|127\.0\.0\.1|\[::1\]|)(:\d+)?([/?]|$)/;

export interface ConnectionOptions {
  takeSlot?: () => Promise<Slot | undefined>;
  /** For bulk work: no query is given up on. */
  patient?: boolean;
  /** For `db init`, which must connect to a database that has no schema yet. */
  anySchema?: boolean;
  /** Keeps the connection open until `close`. */
  onNotify?: () => void;
}

export interface Session {
  main: Sql;
  /** For what cannot wait until a transaction on `main` ends. It connects only when used. */
  spare: Sql;
  isMainBusy: boolean;
  release: () => void;
}

/** A connection that is open only while it is in use, so that a process that waits holds none. */
export class Connection {
  /** Without the user or the password. */
  readonly address: string;
  /** How often it has been found unreachable. */
  failures = 0;
  mayRule = false;
  readonly #url: string;
  readonly #options: ConnectionOptions;
  #clockOffset = 0;
  #session: Promise<Session> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  #lastFailure: { error: WatchbillError; until: number } | undefined;

  constructor(url: string, options: ConnectionOptions = {}) {
    this.#url = url;
    this.#options = options;
    this.address = url.replace(/^[^/]*\/\/(.*@)?|\?.*/gs, "") || "localhost";
  }

  /** The database's clock, as of the last time that we connected. */
  now(): number {
    return Date.now() + this.#clockOffset;
  }

  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    if (this.#lastFailure && Date.now() < this.#lastFailure.until) {
      this.failures++;
      throw this.#lastFailure.error;
    }
    clearTimeout(this.#idleTimer);
    this.#users++;
    try {
      this.#session ??= this.#open();
      return await work(await this.#session);
    } finally {
      if (--this.#users === 0 && !this.#options.onNotify) {
        this.#idleTimer = setTimeout(() => this.close(), IDLE_TIME).unref();
      }
    }
  }

  /** Gives one of our errors for the driver's, and counts it if the server was out of reach. */
  fail(cause: unknown): WatchbillError {
    const error = explain(cause, this.address);
    if (error === cause || !isUnreachable(error)) return error;
    this.failures++;
    // Only silence is slow to learn of again.
    if (/TIMEOUT/.test(codeOf(cause) ?? "")) this.#lastFailure = { error, until: Date.now() + FAIL_FAST_FOR };
    return error;
  }

  async close(): Promise<void> {
    const closing = this.#session;
    this.#session = undefined;
    const session = await closing?.catch(() => undefined);
    await Promise.all([session?.main.end({ timeout: 1 }), session?.spare.end({ timeout: 1 })]);
    session?.release();
  }

  async #open(): Promise<Session> {
    const slot = await this.#options.takeSlot?.();
    let main: Sql | undefined;
    try {
      if (slot?.isKnownDown) {
        this.failures++;
        const error = unreachable(this.address, "it does not answer");
        this.#lastFailure = { error, until: Date.now() + FAIL_FAST_FOR };
        throw error;
      }
      main = this.#client(1);
      if (!this.#options.anySchema) await this.#greet(main);
      return { main, spare: this.#client(3), isMainBusy: false, release: () => slot?.release() };
    } catch (cause) {
      this.#session = undefined;
      if (codeOf(cause) === "CONNECT_TIMEOUT") slot?.reportDown();
      await main?.end({ timeout: 0 });
      slot?.release();
      throw this.fail(cause);
    }
  }

  async #greet(sql: Sql, deadline: number = Date.now() + 5 * SECOND): Promise<void> {
    try {
      const [row] = await sql`
        select version, extract(epoch from clock_timestamp())::float8 * 1000 as now,
          has_table_privilege('watchbill.answers', 'insert') as may_rule
        from watchbill.schema_version`;
      this.#clockOffset = Math.round(row?.now - Date.now());
      this.mayRule = row?.may_rule;
      checkVersion(this.address, row?.version);
      if (row?.version < SCHEMA_VERSION) throw notSetUp(this.address, "was set up by an older release");
    } catch (error) {
      if (codeOf(error) !== TOO_MANY_CONNECTIONS || Date.now() > deadline) throw error;
      await delay(Math.random() * 200);
      await this.#greet(sql, deadline);
    }
  }

  #client(max: number): Sql {
    const hasTlsSetting = /[?&]ssl/.test(this.#url) || process.env.PGSSLMODE || process.env.PGSSL;
    return postgres(this.#url, {
      max,
      ...(!hasTlsSetting && !LOOPBACK.test(this.#url) && { ssl: "prefer" }),
      // A pooler may give each transaction another session.
      prepare: false,
      fetch_types: false,
      connect_timeout: 4,
      query_timeout: this.#options.patient ? 0 : 5,
      cancel_timeout: 1,
      // The driver's types leave this option out.
      ...{ timers: TICKING_TIMERS },
      backoff: () => 0,
      max_lifetime: null,
      unref_sockets: true,
      onnotice: () => {},
      onnotify: this.#options.onNotify,
      connection: { application_name: "watchbill" },
    });
  }
}

export function checkVersion(address: string, version: number): void {
  if (version <= SCHEMA_VERSION) return;
  const message = `the database at ${address} has schema ${version}, which is newer than this release's ${SCHEMA_VERSION}`;
  throw new WatchbillError("database_too_new", message, { hint: "Upgrade Watchbill on this host." });
}

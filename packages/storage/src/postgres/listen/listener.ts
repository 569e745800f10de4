import { MINUTE, SECOND } from "@watchbill/shared/time";
import type { Topic } from "../../interface/changes.ts";
import { Connection } from "../client/connection.ts";
import { Database } from "../client/database.ts";

/** In case a notification is lost, or a pooler drops them all. */
export const POLL_EVERY: number = 5 * SECOND;
const RETRY_AFTER = SECOND;
/** The database keeps its changes for an hour. */
const CURSOR_LIFETIME = 30 * MINUTE;
const MOST_TOPICS = 2000;

/** Which transactions a reader has been told of. With it, a new listener goes on where the last one ended. */
export interface Cursor {
  snapshot: string;
  at: number;
}

export interface Hint {
  /** Undefined while the database cannot be read. */
  cursor?: Cursor;
  changes: "everything" | Topic[];
}

export interface Subscriber {
  cursor: Cursor | undefined;
  send: (hint: Hint) => void;
}

/** Listens on one connection, and tells each subscriber what has changed since its cursor. */
export class Listener {
  readonly #db: Database;
  readonly #subscribers = new Set<Subscriber>();
  #timer: NodeJS.Timeout | undefined;
  #isReading = false;
  #isWanted = false;

  constructor(url: string) {
    this.#db = new Database(new Connection(url, { onNotify: () => this.#wake() }));
  }

  /** Returns the function that ends the subscription. */
  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    this.#wake();
    return () => this.#subscribers.delete(subscriber);
  }

  close(): void {
    this.#subscribers.clear();
    clearTimeout(this.#timer);
    void this.#db.connection.close();
  }

  async #wake(): Promise<void> {
    this.#isWanted = true;
    if (this.#isReading) return;
    this.#isReading = true;
    clearTimeout(this.#timer);
    let isUp = true;
    while (this.#isWanted && this.#subscribers.size > 0) {
      this.#isWanted = false;
      isUp = await this.#tellAll();
    }
    this.#isReading = false;
    if (this.#subscribers.size > 0)
      this.#timer = setTimeout(() => this.#wake(), isUp ? POLL_EVERY : RETRY_AFTER).unref();
  }

  async #tellAll(): Promise<boolean> {
    try {
      // Said each time, since the driver reconnects without telling us.
      await this.#db.query("listen watchbill");
      const hints = new Map<string | undefined, Promise<Hint>>();
      await Promise.all(
        [...this.#subscribers].map(async (subscriber) => {
          const { cursor } = subscriber;
          const from =
            cursor && Math.abs(Date.now() - cursor.at) < CURSOR_LIFETIME ? cursor.snapshot : undefined;
          if (!hints.has(from)) hints.set(from, this.#since(from));
          const hint = (await hints.get(from)) as Hint;
          subscriber.cursor = hint.cursor;
          subscriber.send(hint);
        }),
      );
      return true;
    } catch {
      for (const { send } of this.#subscribers) send({ changes: [] });
      return false;
    }
  }

  async #since(snapshot: string | undefined): Promise<Hint> {
    const [row] = await this.#db.read<{ snapshot: string; topics: Topic[] | null }>(
      `select pg_current_snapshot()::text as snapshot, (
         select json_agg(changed) from (
           select distinct source, key from watchbill.changes
           where xid >= pg_snapshot_xmin(nullif($a, '')::pg_snapshot)
             and not pg_visible_in_snapshot(xid, nullif($a, '')::pg_snapshot)
           limit ${MOST_TOPICS}) changed) as topics`,
      snapshot,
    );
    const topics = row?.topics ?? [];
    const changes = snapshot === undefined || topics.length === MOST_TOPICS ? "everything" : topics;
    return { cursor: row && { snapshot: row.snapshot, at: Date.now() }, changes };
  }
}

import { spacedJson } from "@watchbill/shared/json";
import { type LeaseBody, parseLeaseBody } from "@watchbill/shared/schemas/lease";
import { compareText } from "@watchbill/shared/text";
import type { Topic } from "../interface/changes.ts";
import { type Leases, type StoredLease, safeName, type Taking } from "../interface/leases.ts";
import type { Found } from "../interface/results.ts";
import { Connection } from "./client/connection.ts";
import { Database } from "./client/database.ts";

interface Row {
  name: string;
  body: string;
  token: number;
  heartbeat: number;
  age: number;
}

const HELD = `select name, body, token::float8, heartbeat::float8, (watchbill.now() - heartbeat)::float8 as age
  from watchbill.leases where body is not null`;

export function openDatabaseLeases(url: string): Leases {
  return new DatabaseLeases(new Database(new Connection(url)));
}

export class DatabaseLeases implements Leases {
  readonly remote: boolean = true;
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  topic(name: string): Topic {
    return { source: "db:#leases", key: safeName(name) };
  }

  async read(name: string): Promise<StoredLease | undefined> {
    const [row] = await this.#db.query<Row>(`${HELD} and name = $1`, safeName(name));
    return row && { ...leaseOf(row), name };
  }

  async list(): Promise<Found<StoredLease>> {
    const records = (await this.#db.query<Row>(HELD)).map(leaseOf);
    return { records: records.sort((left, right) => compareText(left.name, right.name)), unreadable: [] };
  }

  /** Tokens follow the clock as those of files do, so that they go on rising after an import or an export. */
  async take(name: string, body: LeaseBody, replacing?: StoredLease): Promise<Taking> {
    const [row] = await this.#db.write([], () =>
      this.#db.query<{ token: number }>(
        `insert into watchbill.leases as old values ($1, $2, watchbill.now(), watchbill.now())
         on conflict (name) do update
         set body = excluded.body, heartbeat = excluded.heartbeat, token = greatest(old.token + 1, excluded.token)
         where old.body is null or (old.token, old.heartbeat) = ($3::bigint, $4::bigint)
         returning token::float8`,
        safeName(name),
        spacedJson(body),
        replacing?.token ?? null,
        replacing?.heartbeat ?? null,
      ),
    );
    return { token: row?.token, removed: row !== undefined && replacing !== undefined };
  }

  async touch({ name, version }: StoredLease): Promise<boolean> {
    const rows = await this.#db.query(
      `update watchbill.leases set heartbeat = watchbill.now()
       where name = $1 and token = $2::bigint and body is not null returning name`,
      safeName(name),
      version,
    );
    return rows.length > 0;
  }

  remove(lease: StoredLease): Promise<boolean> {
    return this.#db.together(
      "remove leases",
      { ...lease, name: safeName(lease.name), body: null },
      async (leases) => {
        const rows = await this.#db.write([], () =>
          this.#db.withRows<{ name: string }>(
            "name text, token bigint, heartbeat bigint",
            leases,
            `update watchbill.leases l set body = null from given g
           where (l.name, l.token, l.heartbeat) = (g.name, g.token, g.heartbeat) and l.body is not null returning l.name`,
          ),
        );
        const removed = new Set(rows.map(({ name }) => name));
        return leases.map(({ name }) => removed.delete(name));
      },
    );
  }

  // A commit is durable, and leaves nothing behind.
  async sync(): Promise<void> {}
  async sweep(): Promise<void> {}
}

function leaseOf({ name, body, token, heartbeat, age }: Row): StoredLease {
  return { name, body: parseLeaseBody(body), token, heartbeat, age, version: `${token}` };
}

import { sha256 } from "@watchbill/shared/digest";
import type { Database } from "../client/database.ts";

const ROWS_AT_ONCE = 500;

export interface Source {
  /** What it would be stored under. */
  key: string;
  body: string;
}

export interface Sorted<Item> {
  fresh: Item[];
  /** The database has something else under their keys. */
  clashing: Item[];
}

/** Remembers what has been imported, so that a repeat skips it however it has changed in the database since. */
export class Copier {
  readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  /** `query` gives the `body` stored in the place `$a` under the key `$b`. */
  async sort<Item extends Source>(
    place: string,
    items: readonly Item[],
    query: string,
  ): Promise<Sorted<Item>> {
    const sorted: Sorted<Item> = { fresh: [], clashing: [] };
    for (const some of inChunks(items)) {
      const found = await Promise.all(
        some.map((item) =>
          Promise.all([
            this.db.read("select from watchbill.imported where digest = $a", digestOf(place, item)),
            this.db.read<{ body: string }>(query, place, item.key),
          ]),
        ),
      );
      for (const [index, item] of some.entries()) {
        const [imported = [], [stored] = []] = found[index] ?? [];
        if (imported.length === 0 && stored?.body !== item.body)
          sorted[stored ? "clashing" : "fresh"].push(item);
      }
    }
    return sorted;
  }

  async insert(columns: string, rows: readonly object[], statement: string): Promise<void> {
    for (const some of inChunks(rows)) await this.db.withRows(columns, some, statement);
  }

  remember(place: string, items: readonly Source[]): Promise<void> {
    const rows = items.map((item) => ({ digest: digestOf(place, item) }));
    return this.insert(
      "digest text",
      rows,
      "insert into watchbill.imported select * from given on conflict do nothing",
    );
  }
}

function digestOf(place: string, { key, body }: Source): string {
  return sha256(JSON.stringify([place, key, body]));
}

function* inChunks<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += ROWS_AT_ONCE)
    yield items.slice(start, start + ROWS_AT_ONCE);
}

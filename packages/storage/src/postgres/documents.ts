import { MAX_STORE_BYTES } from "../files/limits.ts";
import type { Topic } from "../interface/changes.ts";
import type { Database } from "./client/database.ts";
import { withinLimit } from "./rows.ts";

export interface DocumentRow {
  key: string;
  /** Undefined removes it. */
  body: string | undefined;
  is_open?: boolean;
  about?: string | null;
  stamp?: string | null;
}

export const DOCUMENT_COLUMNS = "kind text, key text, body text, is_open boolean, about text, stamp text";

type Change = (body: string | undefined) => string | undefined;

/** The documents of one kind, as text. */
export class Documents {
  readonly topic: Topic;
  readonly #db: Database;
  readonly #kind: string;

  constructor(db: Database, kind: string) {
    this.#db = db;
    this.#kind = kind;
    this.topic = { source: `db:#${kind}` };
  }

  /** Where one is, for a person. */
  location(key: string): string {
    return `${this.topic.source}/${key}`;
  }

  async get(key: string): Promise<string | undefined> {
    const query = "select body from watchbill.documents where kind = $a and key = $b";
    return (await this.#db.read<{ body: string }>(query, this.#kind, key))[0]?.body;
  }

  list(
    condition: "true" | "is_open" | "about is null" | "about = $b" = "true",
    value?: string,
  ): Promise<{ key: string; body: string }[]> {
    return this.#db.read(
      `select key, body from watchbill.documents where kind = $a and ${condition}`,
      this.#kind,
      value,
    );
  }

  write<Result>(keys: readonly string[], work: () => Promise<Result>): Promise<Result> {
    return this.#db.write([{ name: this.#kind, keys }], work);
  }

  /** Call it inside `write`. */
  async save(documents: readonly DocumentRow[]): Promise<void> {
    const rows = documents.map((row) => ({ is_open: false, ...row, kind: this.#kind }));
    for (const { key, body = "" } of rows) withinLimit(body, this.location(key), MAX_STORE_BYTES);
    await this.#db.withRows(
      "kind text, key text",
      rows.filter(({ body }) => body === undefined),
      "delete from watchbill.documents d using given g where (d.kind, d.key) = (g.kind, g.key)",
    );
    await this.#db.withRows(
      DOCUMENT_COLUMNS,
      rows.filter(({ body }) => body !== undefined),
      `insert into watchbill.documents (kind, key, body, is_open, about, stamp) select * from given
       on conflict (kind, key) do update
       set body = excluded.body, is_open = excluded.is_open, about = excluded.about, stamp = excluded.stamp`,
    );
  }

  /** Saves what `change` makes of a document, and says whether that differs. Updates made together share a write. */
  async update(key: string, change: Change): Promise<boolean> {
    const outcome = await this.#db.together(`update ${this.#kind}`, { key, change }, (updates) => {
      const keys = [...new Set(updates.map((update) => update.key))];
      return this.write(keys, async () => {
        const stored = new Map(
          await Promise.all(keys.map(async (one) => [one, await this.get(one)] as const)),
        );
        const changed = new Map<string, DocumentRow>();
        const outcomes = await Promise.allSettled(
          updates.map(async (update) => {
            const before = stored.get(update.key);
            const body = update.change(before);
            if (body !== before) changed.set(update.key, { key: update.key, body });
            stored.set(update.key, body);
            return body !== before;
          }),
        );
        await this.save([...changed.values()]);
        return outcomes;
      });
    });
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }
}

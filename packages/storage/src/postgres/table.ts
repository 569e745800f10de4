import { parseJson } from "@watchbill/shared/json";
import { fileNameFor, parseRow } from "../files/table.ts";
import type { StoredText, Table, TableKind } from "../interface/documents.ts";
import type { Database } from "./client/database.ts";
import { Documents } from "./documents.ts";
import { readRows } from "./rows.ts";

export function databaseTable<Row>(db: Database, kind: TableKind<Row>): Table<Row> {
  const documents = new Documents(db, `table:${kind.name}`);
  const parse = (body: string, source: string): { key: string; value: Row } =>
    parseRow(kind, parseJson(body, source), source);
  const valueIn = (key: string, body: string | undefined): Row | undefined =>
    body === undefined ? undefined : parse(body, documents.location(fileNameFor(key))).value;
  const textOf = (key: string, value: Row | undefined): string | undefined =>
    value === undefined ? undefined : JSON.stringify({ key, value });
  return {
    topic: documents.topic,
    get: async (key) => valueIn(key, await documents.get(fileNameFor(key))),
    list: async () =>
      readRows(documents.topic.source, await documents.list(), ({ body }, source) => parse(body, source)),
    put: async (key, value) => void (await documents.update(fileNameFor(key), () => textOf(key, value))),
    async update<Next extends Row | undefined>(
      key: string,
      change: (row: Row | undefined) => Next,
    ): Promise<Next> {
      let next: Next | undefined;
      await documents.update(fileNameFor(key), (body) => {
        const row = valueIn(key, body);
        next = change(row);
        return next === row ? body : textOf(key, next);
      });
      return next as Next;
    },
    remove: (key) => documents.update(fileNameFor(key), () => undefined),
  };
}

/** It is stored as a JSON string, since a column cannot hold NUL. `prepare` runs before a change. */
export function databaseText(documents: Documents, key: string, prepare: () => Promise<void>): StoredText {
  const decode = (body: string | undefined): string | undefined => body && JSON.parse(body);
  const read = async (): Promise<string | undefined> => decode(await documents.get(key));
  return {
    location: documents.location(key),
    topic: { ...documents.topic, key },
    read,
    async update(change): Promise<boolean> {
      const seen = await read();
      if (change(seen) === seen) return false;
      await prepare();
      return documents.update(key, (body) => JSON.stringify(change(decode(body))));
    },
  };
}

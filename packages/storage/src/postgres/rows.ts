// Between stored text and checked values.
import { tooLarge } from "@watchbill/shared/files";
import { parseJson } from "@watchbill/shared/json";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { compareText } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import type * as z from "zod/mini";
import { type Found, unreadableAt } from "../interface/results.ts";

export interface KeyedRow {
  key: string;
  body: string;
}

export function parseChecked<Schema extends z.ZodMiniType>(
  schema: Schema,
  body: string,
  source: string,
): z.output<Schema> {
  return validate(schema, parseJson(body, source), source);
}

/** Reads rows in order of key, naming those that cannot be read. One that `read` gives nothing for is left out. */
export function readRows<Row extends KeyedRow, Value>(
  place: string,
  rows: readonly Row[],
  read: (row: Row, source: string) => Value | undefined,
): Found<Value> {
  const found: Found<Value> = { records: [], unreadable: [] };
  for (const row of rows.toSorted((left, right) => compareText(left.key, right.key))) {
    const source = `${place}/${row.key}`;
    try {
      const value = read(row, source);
      if (value !== undefined) found.records.push(value);
    } catch (error) {
      found.unreadable.push(unreadableAt(source, error, row.key));
    }
  }
  return found;
}

/** What is stored must fit in a file, or it could not be exported. */
export function withinLimit(body: string, source: string, maxBytes: number = MAX_RECORD_BYTES): string {
  if (Buffer.byteLength(body) > maxBytes) throw tooLarge(source, maxBytes);
  return body;
}

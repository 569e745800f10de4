import { fileNameFor } from "../../files/table.ts";
import type { KeyedRow } from "../rows.ts";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const ROW_KEY = new RegExp(`^\\{"key":(${STRING.source})`);

/**
 * A JSON text with each queue's id replaced, and nothing else touched. Decisions, ledgers, preparations and
 * sessions all store such ids, sometimes inside a key that is itself JSON.
 */
export function replaceQueueIds(json: string, ids: ReadonlyMap<string, string>): string {
  return json.replace(STRING, (token) => {
    if (!token.includes("/") && !token.includes("db:")) return token;
    try {
      const text: string = JSON.parse(token);
      const replaced = ids.get(text) ?? (text.startsWith('["') ? replaceQueueIds(text, ids) : text);
      return replaced === text ? token : JSON.stringify(replaced);
    } catch {
      return token;
    }
  });
}

/** A document as the other back end must have it. A table's row is named for its key, which may hold a queue's id. */
export function moveDocument(
  kind: string,
  { key, body }: KeyedRow,
  ids: ReadonlyMap<string, string>,
): KeyedRow {
  const moved = replaceQueueIds(body, ids);
  const rowKey = kind.startsWith("table:") && moved !== body ? ROW_KEY.exec(moved)?.[1] : undefined;
  return { key: rowKey === undefined ? key : fileNameFor(JSON.parse(rowKey)), body: moved };
}

// A store that cannot be read is never taken for an empty one, so results carry what they left out.
import { codeOf, messageOf, namingPath } from "@watchbill/shared/errors";

export type Warn = (message: string) => void;

export interface Unreadable {
  /** Where it is, for a person: a file, a folder or a table. */
  path: string;
  /** A whole message, which names the path. */
  reason: string;
  /** The one record that it hides. Without it, any record may be hidden. */
  id?: string;
}

export interface Found<Row> {
  records: Row[];
  unreadable: Unreadable[];
}

export interface Lookup<Row> {
  /** By the id asked for. An id in neither map has no record. */
  records: Map<string, Row>;
  unreadable: Map<string, Unreadable>;
}

/** What was found, after a warning for each record that could not be read. */
export function skippingUnreadable<Row>(found: Found<Row>, warn: Warn): Row[] {
  for (const { reason } of found.unreadable) warn(`skipped a record: ${reason}`);
  return found.records;
}

/** The database is down or cut off. A loop over `changes` goes on: it is woken when the database is back. */
export function isUnreachable(error: unknown): boolean {
  return codeOf(error) === "database_unreachable";
}

export function unreadableAt(path: string, error: unknown, id?: string): Unreadable {
  return { path, reason: namingPath(path, messageOf(error)), ...(id !== undefined && { id }) };
}

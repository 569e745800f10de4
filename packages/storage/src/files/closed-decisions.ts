// The cached list of closed decisions. It is stored in parts, by escalation id, since an answer wants only one.
import { readCacheParts, writeCache } from "./cache.ts";

export type Closed = [name: string, version: string, escalationId: string | null, stamp: number];

export interface ClosedList {
  checkedAt: number;
  /** The queues that the entries name by position. */
  stamps: string[];
  closed: Closed[];
}

const PARTS = Array.from({ length: 64 }, (_, index) => index + 1);

function partOf(escalationId: string | null): number {
  const id = escalationId ?? "";
  let sum = 0;
  for (let at = 0; at < id.length; at++) sum = (sum * 11 + id.charCodeAt(at)) % PARTS.length;
  return sum + 1;
}

/** With `ids`, the entries about other escalations may be left out. */
export function readClosedList(path: string, ids?: ReadonlySet<string | null>): ClosedList | undefined {
  const part = readCacheParts(path);
  const head = part(0) as ClosedList | null;
  const parts = (ids ? [...new Set(Array.from(ids, partOf))] : PARTS).map(part);
  const isSound = head && Array.isArray(head.stamps) && parts.every(Array.isArray);
  return isSound ? { ...head, closed: parts.flat() as Closed[] } : undefined;
}

export function writeClosedList(path: string, { closed, ...head }: ClosedList): void {
  const parts = PARTS.map((): Closed[] => []);
  for (const entry of closed) parts[partOf(entry[2]) - 1]?.push(entry);
  writeCache(path, head, ...parts);
}

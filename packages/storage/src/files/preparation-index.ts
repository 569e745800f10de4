// Where each preparation lies in a large store, so that a reader parses only those that it wants. The store
// keeps every preparation that was ever recorded, and other programs write it too.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { canonicalPath } from "@watchbill/shared/files";
import { indexBy } from "@watchbill/shared/index-by";
import { lastPreparedAt, type Preparation, preparationSchema } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import type { Prepared } from "../interface/documents.ts";
import { cachePath, currentVersion, readCacheParts, WORTH_CACHING, writeCache } from "./cache.ts";

/** A preparation's item, its first byte and the byte after its last. */
type Entry = [id: string, start: number, end: number];

/** The first part of the cache. The entries of each queue follow, as a part of their own. */
interface Index {
  version: string;
  lastPreparedAt: number | undefined;
  /** As the store spells them, since a link may change while the store does not. The decisions' is empty. */
  queueIds: string[];
}

const BRACE_OR_STRING = /[{}]|"[^"\\]*(?:\\.[^"\\]*)*"/g;

type Key = readonly string[];

const queueOf = ([kind, queue = ""]: Key): string => (kind === "esc" ? queue : "");
const idOf = (key: Key): string => key.at(-1) ?? "";
const indexPath = (fleetRoot: string, store: string): string => cachePath(fleetRoot, "preparations", store);

/** Undefined unless there is an index of the store as it is now. */
export function readIndexed(
  fleetRoot: string,
  store: string,
  items: readonly Key[],
  followLinks: boolean,
): Omit<Prepared, "unreadable"> | undefined {
  const part = readCacheParts(indexPath(fleetRoot, store));
  const index = part(0) as Index | null;
  if (!index) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(store, "r");
    const records: Preparation[] = [];
    for (const [, start, end] of entriesOf(index, part, items, followLinks)) {
      const bytes = Buffer.alloc(end - start);
      readSync(descriptor, bytes, { position: start });
      records.push(validate(preparationSchema, JSON.parse(bytes.toString()), store));
    }
    // Checked last, since the store may be replaced at any moment.
    const isCurrent = index.version !== undefined && index.version === currentVersion(store);
    return isCurrent ? { records, lastPreparedAt: index.lastPreparedAt } : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** In the order of the store. */
function entriesOf(
  { queueIds }: Index,
  part: (part: number) => unknown,
  items: readonly Key[],
  followLinks: boolean,
): Entry[] {
  const wanted = indexBy(items, (key) => [queueOf(key)]);
  return queueIds
    .flatMap((queueId, at) => {
      const spellings = followLinks && queueId !== "" ? [queueId, canonicalPath(queueId)] : [queueId];
      const ids = new Set(spellings.flatMap((queue) => wanted.get(queue) ?? []).map(idOf));
      return ids.size > 0 ? (part(at + 1) as Entry[]).filter((entry) => ids.has(entry[0])) : [];
    })
    .sort((left, right) => left[1] - right[1]);
}

/** `preparations` are all that the store held at `version`. */
export function saveIndex(
  fleetRoot: string,
  store: string,
  version: string | undefined,
  preparations: readonly Preparation[],
): void {
  if (version === undefined || preparations.length < WORTH_CACHING) return;
  const offsets = offsetsIn(store);
  if (offsets.length !== 2 * preparations.length || version !== currentVersion(store)) return;
  const byQueue = new Map(preparations.map(({ item }): [string, Entry[]] => [queueOf(item), []]));
  for (const [at, { item }] of preparations.entries()) {
    byQueue.get(queueOf(item))?.push([idOf(item), offsets[2 * at] ?? 0, offsets[2 * at + 1] ?? 0]);
  }
  const index: Index = {
    version,
    lastPreparedAt: lastPreparedAt(preparations),
    queueIds: [...byQueue.keys()],
  };
  writeCache(indexPath(fleetRoot, store), index, ...byQueue.values());
}

/** The start and end of each object directly inside the outer one, in a file of sound JSON. None on a fault. */
function offsetsIn(path: string): number[] {
  const offsets: number[] = [];
  let depth = 0;
  try {
    for (const { 0: token, index } of readFileSync(path, "latin1").matchAll(BRACE_OR_STRING)) {
      if (token === "{" && ++depth === 2) offsets.push(index);
      if (token === "}" && --depth === 1) offsets.push(index + 1);
    }
    return offsets;
  } catch {
    return [];
  }
}

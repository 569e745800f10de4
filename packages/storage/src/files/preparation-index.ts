// Where each preparation lies in a large store, so that a reader parses only those that it wants. The store
// keeps every preparation that was ever recorded, and other programs write it too.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { canonicalPath } from "@watchbill/shared/files";
import { lastPreparedAt, type Preparation, preparationSchema } from "@watchbill/shared/schemas/preparation";
import { validate } from "@watchbill/shared/validate";
import type { Prepared } from "../interface/documents.ts";
import { cachePath, currentVersion, readCache, WORTH_CACHING, writeCache } from "./cache.ts";

/** Lists of plain values, with an element for each preparation, are the quickest to parse. */
interface Index {
  version: string;
  lastPreparedAt: number | undefined;
  /** Each queue once. A decision's is empty. */
  queues: string[];
  queueNumbers: number[];
  ids: string[];
  /** The byte at which the first preparation starts, then the byte after each. */
  offsets: number[];
}

type Key = readonly string[];

const queueOf = ([kind, queue = ""]: Key): string => (kind === "esc" ? queue : "");
const idOf = (key: Key): string => key.at(-1) ?? "";
const indexPath = (fleetRoot: string, store: string): string => cachePath(fleetRoot, "preparations", store);

/** Undefined unless there is an index of the store as it is now. */
export function readIndexed(
  fleetRoot: string,
  store: string,
  items: readonly Key[],
): Omit<Prepared, "unreadable"> | undefined {
  const index = readCache(indexPath(fleetRoot, store)) as Index | null;
  if (!index) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(store, "r");
    const records: Preparation[] = [];
    for (const position of positionsOf(index, items)) {
      const [start = 0, end = 0] = index.offsets.slice(position, position + 2);
      const bytes = Buffer.alloc(end - start);
      readSync(descriptor, bytes, { position: start });
      records.push(
        validate(preparationSchema, JSON.parse(bytes.toString("utf8", bytes.indexOf("{"))), store),
      );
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

function positionsOf({ queues, queueNumbers, ids }: Index, items: readonly Key[]): number[] {
  const wantedIds = new Set(items.map(idOf));
  const wanted = new Set(items.map((key) => `${queueOf(key)}\0${idOf(key)}`));
  const normal: string[] = [];
  const positions: number[] = [];
  for (let position = 0; position < ids.length; position++) {
    const id = ids[position] ?? "";
    if (!wantedIds.has(id)) continue;
    const number = queueNumbers[position] ?? 0;
    const queue = queues[number] ?? "";
    // A preparer may have named the queue through a symbolic link.
    normal[number] ??= queue && canonicalPath(queue);
    if (wanted.has(`${queue}\0${id}`) || wanted.has(`${normal[number]}\0${id}`)) positions.push(position);
  }
  return positions;
}

/** `preparations` are all that the store held at `version`. */
export function saveIndex(
  fleetRoot: string,
  store: string,
  version: string | undefined,
  preparations: readonly Preparation[],
): void {
  if (version === undefined || preparations.length < WORTH_CACHING) return;
  const offsets = offsetsIn(readFileSync(store, "latin1"));
  if (offsets.length !== preparations.length + 1 || version !== currentVersion(store)) return;
  const queues = [...new Set(preparations.map(({ item }) => queueOf(item)))];
  const index: Index = {
    version,
    lastPreparedAt: lastPreparedAt(preparations),
    queues,
    queueNumbers: preparations.map(({ item }) => queues.indexOf(queueOf(item))),
    ids: preparations.map(({ item }) => idOf(item)),
    offsets,
  };
  writeCache(indexPath(fleetRoot, store), index);
}

/** The text is sound JSON, and the objects directly inside its outer one are the preparations. */
function offsetsIn(text: string): number[] {
  const offsets: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/[{}]|"[^"\\]*(?:\\.[^"\\]*)*"/g)) {
    if (token === "{" && ++depth === 2 && offsets.length === 0) offsets.push(index);
    if (token === "}" && --depth === 1) offsets.push(index + 1);
  }
  return offsets;
}

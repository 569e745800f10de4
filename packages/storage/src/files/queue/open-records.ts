import { WatchbillError } from "@watchbill/shared/errors";
import { isPresent, readJson } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { type Escalation, escalationSchema, isPending } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import type { OpenRecords, Queue } from "../../interface/queue.ts";
import { unreadableAt } from "../../interface/results.ts";
import { cachePath, readCache, settledVersion, writeCache } from "../cache.ts";
import type { Fleet } from "../storage.ts";
import { asksFolder, openAskIds, openAsks } from "./asks.ts";
import { deletedRecords } from "./last-seen.ts";
import type { QueueFolder } from "./layout.ts";
import { FileQueue } from "./queue.ts";
import { readRecord, recordNames, scanPending } from "./read.ts";

/** Fewer queues than this are read as fast as their cache. */
const WORTH_CACHING_QUEUES = 5;

/**
 * What a brief reads of its queues. Most hold nothing but a spent lock for every record that they ever had.
 * Those are noted with their folders' versions, and not listed again until one of the folders changes.
 */
export function readOpenRecords(
  fleet: Fleet,
  queues: readonly Queue[],
  askIds?: ReadonlySet<string>,
): OpenRecords[] {
  const read = (queue: Queue): OpenRecords => ({ queue, ...readQueue(new FileQueue(fleet, queue), askIds) });
  if (askIds !== undefined || queues.length < WORTH_CACHING_QUEUES) return queues.map(read);
  const path = cachePath(fleet.root, "empty", "queues");
  const stored = readCache(path);
  const wasEmpty = new Set(Array.isArray(stored) ? stored : []);
  const empty: string[] = [];
  const readings = queues.map((queue): OpenRecords => {
    const folder = { fleet, dir: queue.id };
    const version = versionOf(folder);
    const isKnown = version !== undefined && wasEmpty.has(version);
    const reading = isKnown ? { queue, records: [], unreadable: [], asks: new Map() } : read(queue);
    const hasNothing = reading.records.length + reading.unreadable.length + reading.asks.size === 0;
    if (isKnown || (version !== undefined && hasNothing && holdsNoFile(folder))) empty.push(version);
    return reading;
  });
  if (empty.some((version) => !wasEmpty.has(version))) writeCache(path, empty);
  return readings;
}

/** Undefined while either folder is too new to tell, or cannot be examined. */
function versionOf(queue: QueueFolder): string | undefined {
  try {
    const own = settledVersion(queue.dir);
    const ofAsks = settledVersion(asksFolder(queue)) ?? (isPresent(asksFolder(queue)) ? undefined : "none");
    return own && ofAsks && `${own} ${ofAsks}`;
  } catch {
    return undefined;
  }
}

/** A closed record or a damaged ask could be edited in place, which its folder would not show. */
function holdsNoFile(queue: QueueFolder): boolean {
  return recordNames(queue.dir).length === 0 && openAskIds(queue).length === 0;
}

function readQueue(queue: FileQueue, askIds?: ReadonlySet<string>): Omit<OpenRecords, "queue"> {
  const hasTiers = queue.orchestrated || queue.kind === "reconciliation";
  try {
    const found = scanPending(queue, hasTiers ? readWithSoundLevel : readRecord);
    found.unreadable.push(...deletedRecords(queue, found.records));
    return { ...found, asks: new Map(openAsks(queue, { ids: askIds }).map((ask) => [ask.id, ask])) };
  } catch (error) {
    return { records: [], unreadable: [unreadableAt(queue.dir, error)], asks: new Map() };
  }
}

/** Where the level decides who handles a record, one with no real level would wait for nobody. */
function readWithSoundLevel(path: string): Escalation | undefined {
  const stored = readJson(path);
  if (stored === undefined) return undefined;
  const record = validate(escalationSchema, stored, path);
  const { level = 0 } = stored as JsonObject;
  if (!isPending(record) || record.level === 2 || level === 0 || level === 1) return record;
  throw new WatchbillError("invalid_data", `its level is ${JSON.stringify(level)}, not 0, 1 or 2`);
}

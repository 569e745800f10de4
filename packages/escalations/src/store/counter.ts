// Ids are `esc-<key>-<n>`, and each key has a counter that holds the last number issued.
import { existsSync } from "node:fs";
import { WatchbillError } from "@watchbill/shared/errors";
import { readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { archiveFolders, probeArchive, walkArchive } from "./archive.ts";
import { checkId, type QueueFolder, rootPath } from "./layout.ts";
import type { Queue } from "./locate.ts";
import { otherQueues } from "./other-queues.ts";
import { rootFileNames } from "./read.ts";

export const COUNTER_LOCK_SUFFIX = ".seq.json.lock";

const counterPath = (queue: QueueFolder, key: string): string => `${queue.dir}/esc-${key}.seq`;
const counterLock = (queue: QueueFolder, key: string): string =>
  `${queue.dir}/esc-${key}${COUNTER_LOCK_SUFFIX}`;

/** Refuses a key whose ids could not be file names. */
export function checkKey(key: string): string {
  checkId(`esc-${checkId(key, "the task id")}-1`, "the id made from this task id");
  return key;
}

/**
 * Issues the next id, and runs `use` before anyone else can take one under this key. Numbers carry on from
 * the project's other queues, so that an id which someone holds keeps its meaning.
 */
export function withNextId<T>(queue: Queue, key: string, use: (id: string) => T | Promise<T>): Promise<T> {
  return withLock(counterLock(queue, key), () => {
    const counted = readCounter(queue, key);
    const elsewhere = otherQueues(queue).map(
      (other) => readCounter(other, key) ?? highestUsed(other, key, 0),
    );
    const last = Math.max(counted ?? 0, ...elsewhere);
    const trusted = counted !== undefined && !isUsed(queue, `esc-${key}-${last + 1}`);
    const next = (trusted ? last : highestUsed(queue, key, last)) + 1;
    const id = checkId(`esc-${key}-${next}`);
    writeCounter(queue, key, next);
    return use(id);
  });
}

/** Makes sure that ids are never issued again once their files are gone. */
export async function retireIds(queue: QueueFolder, ids: readonly string[]): Promise<void> {
  const highest = new Map<string, number>();
  for (const { key, number } of ids.flatMap((id) => splitName(`${id}.json`) ?? [])) {
    highest.set(key, Math.max(number, highest.get(key) ?? 0));
  }
  for (const [key, number] of highest) {
    const isBehind = (): boolean => (readCounter(queue, key) ?? 0) < number;
    if (!isBehind()) continue;
    await withLock(counterLock(queue, key), () => {
      if (isBehind()) writeCounter(queue, key, number);
    });
  }
}

/** Undefined if the counter is missing or garbled. */
function readCounter(queue: QueueFolder, key: string): number | undefined {
  try {
    const text = readText(counterPath(queue, key))?.trim() ?? "";
    return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
  } catch (error) {
    if (error instanceof WatchbillError) return undefined;
    throw error;
  }
}

function writeCounter(queue: QueueFolder, key: string, number: number): void {
  replaceFile(counterPath(queue, key), `${number}`, { underLock: true });
}

function isUsed(queue: QueueFolder, id: string): boolean {
  return existsSync(rootPath(queue, id)) || probeArchive(archiveFolders(queue), id) !== undefined;
}

function highestUsed(queue: QueueFolder, key: string, floor: number): number {
  let highest = floor;
  const consider = (name: string): void => {
    const parts = name.startsWith(`esc-${key}-`) ? splitName(name) : undefined;
    if (parts?.key === key) highest = Math.max(highest, parts.number);
  };
  rootFileNames(queue).forEach(consider);
  walkArchive(queue, (_folder, name) => consider(name));
  return highest;
}

function splitName(name: string): { key: string; number: number } | undefined {
  const [, key, number] = /^esc-(.+)-(\d{1,15})\.json$/.exec(name) ?? [];
  return key === undefined ? undefined : { key, number: Number(number) };
}

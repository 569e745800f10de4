// Ids are `esc-<key>-<n>`, and each key has a counter that holds the last number issued.
import { existsSync } from "node:fs";
import { WatchbillError } from "@watchbill/shared/errors";
import { readText, replaceFile } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import { checkId } from "../../interface/ids.ts";
import { archiveFolders, findInArchive, walkArchive } from "./archive.ts";
import { type QueueFolder, rootPath } from "./layout.ts";
import { recordNames } from "./read.ts";

export const COUNTER_LOCK_SUFFIX = ".seq.json.lock";

export interface Issued {
  number: number;
  at: number;
}

const counterPath = (dir: string, key: string): string => `${dir}/esc-${key}.seq`;

export function counterLockPath({ dir }: QueueFolder, key: string): string {
  return `${dir}/esc-${key}${COUNTER_LOCK_SUFFIX}`;
}

/**
 * Issues the next id, to a caller that holds the counter's lock. Numbers carry on from the project's other
 * queues, so that an id which someone holds keeps its meaning, and from the last that we issued.
 */
export function issueId(
  queue: QueueFolder,
  key: string,
  others: readonly QueueFolder[],
  ours: Issued,
): string {
  const counted = readCounter(queue.dir, key);
  const elsewhere = others.map((other) => lastIssued(other, key));
  const last = Math.max(counted ?? 0, ours.number, ...elsewhere);
  // While the counter is as we left it, only a record that was closed since then can be ahead of it.
  const since = counted === ours.number ? ours.at : undefined;
  const isSound = counted !== undefined && !isUsed(queue, checkId(`esc-${key}-${last + 1}`), since);
  const next = (isSound ? last : highestUsed(queue, key, last)) + 1;
  const id = checkId(`esc-${key}-${next}`);
  writeCounter(queue.dir, key, next);
  return id;
}

export function lastIssued(queue: QueueFolder, key: string): number {
  return readCounter(queue.dir, key) ?? highestUsed(queue, key, 0);
}

/** Makes sure that ids are never issued again once their files are gone. */
export async function retireIds(queue: QueueFolder, ids: readonly string[]): Promise<void> {
  const highest = new Map<string, number>();
  for (const { key, number } of ids.flatMap((id) => splitId(id) ?? [])) {
    highest.set(key, Math.max(number, highest.get(key) ?? 0));
  }
  for (const [key, number] of highest) {
    const isBehind = (): boolean => (readCounter(queue.dir, key) ?? 0) < number;
    if (!isBehind()) continue;
    await withLock(counterLockPath(queue, key), () => {
      if (isBehind()) writeCounter(queue.dir, key, number);
    });
  }
}

/** Undefined if the counter is missing or garbled. */
function readCounter(dir: string, key: string): number | undefined {
  try {
    const text = readText(counterPath(dir, key))?.trim() ?? "";
    return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
  } catch (error) {
    if (error instanceof WatchbillError) return undefined;
    throw error;
  }
}

function writeCounter(dir: string, key: string, number: number): void {
  replaceFile(counterPath(dir, key), `${number}`, { underLock: true });
}

function isUsed(queue: QueueFolder, id: string, since: number | undefined): boolean {
  if (existsSync(rootPath(queue, id))) return true;
  if (since === undefined) return findInArchive(queue, [id]).size > 0;
  return archiveFolders(queue, since).some((folder) => existsSync(`${folder}/${id}.json`));
}

function highestUsed(queue: QueueFolder, key: string, floor: number): number {
  let highest = floor;
  const consider = (name: string): void => {
    const parts = name.startsWith(`esc-${key}-`) ? splitId(name.slice(0, -".json".length)) : undefined;
    if (parts?.key === key) highest = Math.max(highest, parts.number);
  };
  recordNames(queue.dir).forEach(consider);
  walkArchive(queue, (_folder, name) => consider(name));
  return highest;
}

export function splitId(id: string): { key: string; number: number } | undefined {
  const [, key, number] = /^esc-(.+)-(\d{1,15})$/.exec(id) ?? [];
  return key === undefined ? undefined : { key, number: Number(number) };
}

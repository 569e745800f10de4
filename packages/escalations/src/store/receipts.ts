// Who asked what, and whether they have had the answer. Records are shared with other tools, so this is
// kept beside them. Collecting is one unlink or rename of a file named for the record, so it needs no
// lock and cannot touch a later ask of the same question.

import { rmSync, writeFileSync } from "node:fs";
import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf, unlessMissing } from "@watchbill/shared/errors";
import {
  ensureFolder,
  isDirectory,
  listFolder,
  moveFile,
  readJson,
  readText,
  removeFile,
  replaceFile,
  sweepTemporaryFiles,
} from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { worktreeAddedAt } from "@watchbill/shared/project/root";
import { receiptSchema, type StoredReceipt } from "@watchbill/shared/schemas/receipt";
import { parseTimestamp } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import { checkId, type QueueFolder } from "./layout.ts";
import { findEscalations } from "./read.ts";

export type Receipt = StoredReceipt & { id: string };

const KINDS = ["open", "collected", "push"] as const;
type Kind = (typeof KINDS)[number];
type Stage = Exclude<Kind, "push">;

const folderOf = (queue: QueueFolder): string => `${queue.dir}/.asks`;
const pathOf = (queue: QueueFolder, id: string, kind: Kind): string =>
  `${folderOf(queue)}/${checkId(id)}.${kind}`;

function idsOf(queue: QueueFolder, kind: Kind): string[] {
  return listFolder(folderOf(queue))
    .filter((name) => name.endsWith(`.${kind}`))
    .map((name) => name.slice(0, -`.${kind}`.length));
}

/** Held from the search for an ask until it is filed. It comes before any other lock of the queue. */
export function withAsksLocked<T>(queue: QueueFolder, work: () => T | Promise<T>): Promise<T> {
  ensureFolder(folderOf(queue));
  return withLock(`${folderOf(queue)}/lock`, work);
}

/** A damaged receipt is named and skipped. A failing disk throws, or a retry would ask twice. */
export function readReceipt(queue: QueueFolder, id: string, stage: Stage): Receipt | undefined {
  const path = pathOf(queue, id, stage);
  try {
    const stored = readJson(path);
    return stored === undefined ? undefined : { ...validate(receiptSchema, stored, path), id };
  } catch (error) {
    if (codeOf(error) === "EIO") throw error;
    warn(`cannot tell who asked ${id}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Fleets reuse folders, so an ask from before the worktree was added was another agent's. */
export function receiptsOf(queue: QueueFolder, worktree: string, stage: Stage): Receipt[] {
  const addedAt = Math.floor(worktreeAddedAt(worktree) ?? 0);
  return idsOf(queue, stage)
    .flatMap((id) => readReceipt(queue, id, stage) ?? [])
    .filter((receipt) => receipt.worktree === worktree && (parseTimestamp(receipt.asked_at) ?? 0) >= addedAt);
}

export function saveReceipt(queue: QueueFolder, { id, ...receipt }: Receipt): void {
  forget(queue, id);
  replaceFile(pathOf(queue, id, "open"), indentedJson(receipt), { underLock: true });
}

export function markCollected(queue: QueueFolder, { id, keyed }: Receipt): void {
  const open = pathOf(queue, id, "open");
  if (keyed) unlessMissing(() => moveFile(open, pathOf(queue, id, "collected")));
  else removeFile(open);
  rmSync(pathOf(queue, id, "push"), { force: true });
}

export function forget(queue: QueueFolder, id: string): void {
  for (const kind of KINDS) removeFile(pathOf(queue, id, kind));
}

/** Runs `send` unless it has succeeded before, or is running now, for this ask. */
export async function pushOnce(queue: QueueFolder, id: string, send: () => Promise<void>): Promise<void> {
  const path = pathOf(queue, id, "push");
  const sendIfDue = async (): Promise<void> => {
    if (readText(path)) return;
    await send();
    // In place, since the file is its own lock. Losing this write costs one repeated notification.
    writeFileSync(path, "sent\n");
  };
  await withLock(path, sendIfDue, { timeout: 0 }).catch((error: unknown) => {
    if (codeOf(error) !== "lock_timeout") throw error;
  });
}

/** The records that an agent has yet to collect, which retention must keep. */
export function uncollectedIds(queue: QueueFolder): Set<string> {
  return new Set(idsOf(queue, "open"));
}

/** Deletes what is kept for asks whose records are gone. */
export async function sweepAsks(queue: QueueFolder): Promise<void> {
  if (!isDirectory(folderOf(queue))) return;
  await withAsksLocked(queue, () => {
    const ids = new Set(KINDS.flatMap((kind) => idsOf(queue, kind)));
    const { records, unreadable } = findEscalations(queue, ids);
    for (const id of ids) if (!records.has(id) && !unreadable.has(id)) forget(queue, id);
    sweepTemporaryFiles(folderOf(queue), Date.now());
  });
}

// Where things are in a queue's folder.

import { UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { formatDate } from "@watchbill/shared/time";

/** Below a project's root. */
export const MAIN_QUEUE = "/data/escalations";
export const RECONCILIATION_QUEUE = "/data/reconciliation/escalations";

/** Enough of a queue to read it. */
export interface QueueFolder {
  /** Absolute, with symbolic links resolved. It may not exist yet. */
  readonly dir: string;
}

/** Refuses an id that could name anything but a file in the queue's own folder. */
export function checkId(id: string, label: string = "the escalation id"): string {
  if (/[/\\]/.test(checkName(label, id))) {
    throw new UsageError(`${label} holds a path separator: ${JSON.stringify(id)}`);
  }
  return id;
}

/** Whether a name in the queue's root is a record's. */
export function isRecordName(name: string): boolean {
  return name.startsWith("esc-") && name.endsWith(".json");
}

export function rootPath(queue: QueueFolder, id: string): string {
  return `${queue.dir}/${checkId(id)}.json`;
}

/** A record's lock stays in the root when the record is archived. */
export function lockPath(queue: QueueFolder, id: string): string {
  return `${rootPath(queue, id)}.lock`;
}

export function archivePath(queue: QueueFolder): string {
  return `${queue.dir}/archive`;
}

/** Held across a search and the write that depends on it. Take it before any other lock. */
export function queueLockPath(queue: QueueFolder): string {
  return `${queue.dir}/.queue.lock`;
}

/** The date folder for a record closed at `instant`. */
export function archiveFolderFor(queue: QueueFolder, instant: number): string {
  return `${archivePath(queue)}/${formatDate(instant)}`;
}

export function isUsableId(id: string): boolean {
  try {
    checkId(id);
    return true;
  } catch {
    return false;
  }
}

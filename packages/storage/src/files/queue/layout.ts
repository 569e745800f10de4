// Where things are in a queue's folder.
import { formatDate } from "@watchbill/shared/time";
import { checkId } from "../../interface/ids.ts";
import type { Fleet } from "../storage.ts";

export interface QueueFolder {
  /** Absolute, with symbolic links resolved. It may not exist yet. */
  readonly dir: string;
  readonly fleet: Fleet;
  readonly projectRoot?: string;
}

export function isRecordName(name: string): boolean {
  return name.startsWith("esc-") && name.endsWith(".json");
}

export function rootPath({ dir }: QueueFolder, id: string): string {
  return `${dir}/${checkId(id)}.json`;
}

/** A record's lock is in the root even once the record is archived. */
export function lockPath(queue: QueueFolder, id: string): string {
  return `${rootPath(queue, id)}.lock`;
}

export function queueLockPath({ dir }: QueueFolder): string {
  return `${dir}/.queue.lock`;
}

export function archivePath({ dir }: QueueFolder): string {
  return `${dir}/archive`;
}

/** The date folder for a record closed at `instant`. */
export function archiveFolderFor(queue: QueueFolder, instant: number): string {
  return `${archivePath(queue)}/${formatDate(instant)}`;
}

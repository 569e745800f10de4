// What we filed in a queue and last saw open, kept in the fleet root. If something deletes records, a brief can
// then say so, and their ids are not issued again. It is only a safeguard, so it takes no lock and no sync.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "@watchbill/shared/files";
import { DAY } from "@watchbill/shared/time";
import { isUsableId, MAIN_QUEUE, readableName } from "../../interface/ids.ts";
import type { Unreadable } from "../../interface/results.ts";
import { readCache, writeCache } from "../cache.ts";
import type { Fleet } from "../storage.ts";
import { findInArchive } from "./archive.ts";
import { openAskIds } from "./asks.ts";
import { type Issued, splitId } from "./counter.ts";
import { type QueueFolder, rootPath } from "./layout.ts";
import type { FileQueue } from "./queue.ts";

interface LastSeen {
  at: number;
  open: string[];
  /** The highest number issued under each key. */
  issued: [key: string, last: Issued][];
}

/** The Python tools delete a closed record after this long, without our seeing it closed. */
const THEIR_RETENTION = 30 * DAY;

export function lastSeenPath(fleet: Fleet, dir: string): string {
  return join(fleet.root, "last-seen", `${readableName(dir)}.json`);
}

export function readLastSeen(fleet: Fleet, dir: string): LastSeen {
  return readNote(lastSeenPath(fleet, dir));
}

function readNote(path: string, leftOut?: ReadonlySet<string>): LastSeen {
  const stored = readCache(path) as LastSeen | null;
  const open = Array.isArray(stored?.open) ? stored.open.filter((id) => !leftOut?.has(id)) : undefined;
  const isSound = stored && open?.every(isUsableId) && Array.isArray(stored.issued);
  return isSound && open && stored.issued.every(Array.isArray)
    ? { ...stored, open }
    : { at: 0, open: [], issued: [] };
}

/** A project whose `data/escalations` is deleted goes back to its queue in the fleet root, so both count. */
export function lastNoted({ fleet, dir, kind, projectRoot }: FileQueue, key: string): Issued {
  const issuedIn = (folder: string): Issued =>
    readLastSeen(fleet, folder).issued.find(([other]) => other === key)?.[1] ?? { number: 0, at: 0 };
  const own = issuedIn(dir);
  const inProject = kind === "project" && projectRoot ? issuedIn(projectRoot + MAIN_QUEUE) : own;
  return inProject.number > own.number ? inProject : own;
}

/** Call it after a write that has issued ids or archived records. */
export function noteSeen(queue: FileQueue, issuedIds: readonly string[]): void {
  const seen = readLastSeen(queue.fleet, queue.dir);
  // The asks make up for what a rival's note has overwritten.
  const ids = [...new Set([...seen.open, ...issuedIds, ...openAskIds(queue)])];
  const inRoot = idsInRoot(queue, ids);
  const open = [...inRoot, ...missingIds(queue, seen, inRoot)];
  const issued = new Map(seen.issued);
  for (const { key, number } of [...open, ...issuedIds].flatMap((id) => splitId(id) ?? [])) {
    if (number > (issued.get(key)?.number ?? 0)) issued.set(key, { number, at: Date.now() });
  }
  if (issued.size > 0)
    writeCache(lastSeenPath(queue.fleet, queue.dir), { at: Date.now(), open, issued: [...issued] });
}

/** The records that were open, and are now neither open nor closed. `pending` have just been read. */
export function deletedRecords(queue: FileQueue, pending: readonly { id: string }[]): Unreadable[] {
  const note = lastSeenPath(queue.fleet, queue.dir);
  const seen = readNote(note, new Set(pending.map(({ id }) => id)));
  return missingIds(queue, seen, idsInRoot(queue, seen.open)).map((id) => {
    const path = rootPath(queue, id);
    return {
      path,
      id,
      reason: `${path} was deleted while it was open. Restore it, or delete ${note} to go on without it.`,
    };
  });
}

function missingIds(queue: FileQueue, { at, open }: LastSeen, inRoot: ReadonlySet<string>): string[] {
  const isShared = queue.orchestrated || queue.kind === "reconciliation";
  if (isShared && Date.now() - at > THEIR_RETENTION) return [];
  const gone = open.filter((id) => !inRoot.has(id));
  const archived = findInArchive(queue, gone);
  return gone.filter((id) => !archived.has(id));
}

/** From this many ids, listing the queue's folder is quicker than looking for each, spent locks and all. */
const WORTH_LISTING = 100;

function idsInRoot(queue: QueueFolder, ids: readonly string[]): Set<string> {
  const names = ids.length >= WORTH_LISTING ? new Set(listFolder(queue.dir)) : undefined;
  return new Set(ids.filter((id) => names?.has(`${id}.json`) || existsSync(rootPath(queue, id))));
}

// The fleet root's list of queues: a small file for each, so that adding one needs no lock.
import { join } from "node:path";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import {
  ensureFolder,
  isDirectory,
  isPresent,
  listFolder,
  replaceFile,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { checkoutId, saveCheckoutId } from "@watchbill/shared/project/identity";
import { type KnownQueue, knownQueueSchema } from "@watchbill/shared/schemas/known-queue";
import { readableName } from "../../interface/ids.ts";
import type { Found } from "../../interface/results.ts";
import { readChecked } from "../json-file.ts";
import type { FileQueue } from "../queue/queue.ts";
import { scanFiles } from "../scan.ts";
import type { Fleet } from "../storage.ts";
import { claimOwnQueue, pointersFolder } from "./own-queue.ts";

export const knownQueuesFolder = ({ root }: Fleet): string => join(root, "known-queues");

const entryPath = (fleet: Fleet, dir: string): string =>
  join(knownQueuesFolder(fleet), `${readableName(dir)}.json`);

/** Undefined if the queue is not listed, or its entry cannot be read. */
export function readEntry(fleet: Fleet, dir: string): KnownQueue | undefined {
  try {
    return readChecked(knownQueueSchema, entryPath(fleet, dir));
  } catch {
    return undefined;
  }
}

export function readEntries(fleet: Fleet): Found<KnownQueue> {
  const folder = knownQueuesFolder(fleet);
  const names = listFolder(folder).filter((name) => name.endsWith(".json"));
  const { records, unreadable } = scanFiles(folder, names, (path) => readChecked(knownQueueSchema, path));
  return { records, unreadable: unreadable.map(({ path, reason }) => ({ path, reason })) };
}

const IGNORED = [
  "# Keeps `git clean` away from this queue.",
  "/esc-*",
  "/archive/",
  "/l2-*",
  "/afk-digest.md*",
  "/.*",
  "",
];

/** `git clean -fd` and `git stash -u` take untracked files, but leave ignored ones. */
function hideFromGit(dir: string, root: string): void {
  const path = join(dir, ".gitignore");
  if (dir.startsWith(`${root}/`) && !isPresent(path) && isPresent(join(root, ".git"))) {
    replaceFile(path, IGNORED.join("\n"), { mode: 0o644 });
  }
}

/** Creates a queue's folder and lists it, so that a brief finds it. */
export function register(queue: FileQueue): void {
  const { fleet, dir, kind } = queue;
  const root =
    queue.projectRoot !== undefined && isDirectory(queue.projectRoot) ? queue.projectRoot : undefined;
  if (root !== undefined) saveCheckoutId(root);
  ensureFolder(dir, kind === "prompts" ? 0o700 : undefined);
  if (root !== undefined) hideFromGit(dir, root);
  try {
    if (root !== undefined) claimOwnQueue(fleet, root);
    const stored = readEntry(fleet, dir);
    const entry = { queue_dir: dir, project_root: root ?? null, project_id: root && checkoutId(root) };
    if (
      stored &&
      (root === undefined || (stored.project_root === root && stored.project_id === entry.project_id))
    ) {
      syncEarlierWrites(knownQueuesFolder(fleet));
    } else {
      // The entry is written last, and so vouches for what an interrupted run wrote before it.
      for (const folder of [dir, pointersFolder(fleet)]) syncEarlierWrites(folder);
      ensureFolder(knownQueuesFolder(fleet));
      replaceFile(entryPath(fleet, dir), indentedJson(entry));
    }
  } catch (error) {
    // A sandbox may let an agent write to its project alone. Any other failure is worth a retry.
    if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw error;
    fleet.warn(`a brief may not find ${dir}, as it cannot be listed in the fleet root: ${messageOf(error)}`);
  }
}

// A project with no queue of its own has one in the fleet root, out of reach of `git clean`:
//
//   projects/<project id>     the name of its folder, which stays as it is when the project moves
//   queues/<name>/            the queue
//   queues/<name>/.project    the id of the project that it belongs to
import { basename, join } from "node:path";
import { codeOf } from "@watchbill/shared/errors";
import {
  createFile,
  ensureFolder,
  isDirectory,
  readText,
  removeFile,
  replaceFile,
} from "@watchbill/shared/files";
import { checkoutId, folderId, saveCheckoutId } from "@watchbill/shared/project/identity";
import { labelOf, readableName } from "../../interface/ids.ts";
import type { Fleet } from "../storage.ts";

/** A project's id, then the one that its folder had before `git init`. */
function projectIds(root: string): string[] {
  return [...new Set([checkoutId(root), folderId(root)])];
}

export const pointersFolder = ({ root }: Fleet): string => join(root, "projects");
const pointerPath = (fleet: Fleet, id: string): string => join(pointersFolder(fleet), id);
const ownerOf = (dir: string): string | undefined => readText(join(dir, ".project"))?.trim();

/** A sandbox may close the fleet root to an agent, which can still use a queue in its project. */
function readPointer(fleet: Fleet, id: string): string | undefined {
  try {
    return readText(pointerPath(fleet, id))?.trim();
  } catch (error) {
    if (["EACCES", "EPERM", "ENOTDIR"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

export function ownQueuePath(fleet: Fleet, root: string): string {
  const name = readPointer(fleet, checkoutId(root)) || readPointer(fleet, folderId(root));
  if (name) return join(fleet.root, "queues", basename(name));
  const ids = projectIds(root);
  // The first release named a queue for its project's path. It goes to the first project that is seen there.
  const byPath = join(fleet.root, "queues", readableName(root));
  const owner = isDirectory(byPath) ? (ownerOf(byPath) ?? ids[0]) : undefined;
  if (owner !== undefined && ids.includes(owner)) return byPath;
  return join(fleet.root, "queues", `${labelOf(basename(root))}-${ids[0]}`);
}

/** Ties a project's existing queue to the project's id, so that it no longer depends on the path. */
export function claimOwnQueue(fleet: Fleet, root: string): void {
  if (readPointer(fleet, checkoutId(root)) !== undefined) return;
  const ids = projectIds(root);
  const [id = "", formerId] = ids;
  const dir = ownQueuePath(fleet, root);
  if (!isDirectory(dir)) return;
  saveCheckoutId(root);
  // A killed run may have made the folder without syncing it, which only shows while it is empty.
  ensureFolder(dir);
  createFile(join(dir, ".project"), `${id}\n`);
  if (!ids.includes(ownerOf(dir) ?? "")) return;
  ensureFolder(pointersFolder(fleet));
  replaceFile(pointerPath(fleet, id), `${basename(dir)}\n`);
  if (formerId !== undefined) removeFile(pointerPath(fleet, formerId));
}

// Which folder holds a project's queue, and which project a folder belongs to.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { canonicalPath, expandHome, isDirectory, listFolder } from "@watchbill/shared/files";
import { findConfigFile, loadProjectConfig } from "@watchbill/shared/project/config";
import { checkoutId, folderId } from "@watchbill/shared/project/identity";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import { MAIN_QUEUE, RECONCILIATION_QUEUE } from "../../interface/ids.ts";
import type { QueueInfo } from "../../interface/queue.ts";
import type { QueueFolder } from "../queue/layout.ts";
import type { FileQueue } from "../queue/queue.ts";
import type { Fleet } from "../storage.ts";
import { readEntry } from "./known.ts";
import { ownQueuePath } from "./own-queue.ts";

export function promptsPath(fleet: Fleet, projectRoot: string): string {
  return join(fleet.root, "prompts", checkoutId(projectRoot));
}

/** The orchestrator config's folder, else an existing `data/escalations`, else the one in the fleet root. */
export async function queuePathOf(fleet: Fleet, root: string): Promise<string> {
  const conventional = join(root, MAIN_QUEUE);
  return (
    (await configuredQueue(root)) ?? (holdsQueue(conventional) ? conventional : ownQueuePath(fleet, root))
  );
}

/**
 * A project's queue changes when `data/escalations` or an orchestrator's config appears. What was asked
 * before stays where it was, and a server that is running goes on filing there.
 */
export function otherFolders({
  fleet,
  dir,
  kind,
  projectRoot,
}: Pick<FileQueue, "fleet" | "dir" | "kind" | "projectRoot">): QueueFolder[] {
  if (kind !== "project" || projectRoot === undefined) return [];
  return [ownQueuePath(fleet, projectRoot), join(projectRoot, MAIN_QUEUE)]
    .filter(isDirectory)
    .map((path) => ({ fleet, dir: canonicalPath(path) }))
    .filter((other) => other.dir !== dir);
}

/**
 * Describes the queue at a path, which need not exist. `ofRoot` is for a caller that found it from its project,
 * and `listed` for one that has read its entry and followed the path's links.
 */
export async function describeFolder(
  fleet: Fleet,
  path: string,
  ofRoot?: string,
  listed?: KnownQueue,
): Promise<Omit<QueueInfo, "project"> & { formerRoot?: string }> {
  const id = listed ? path : canonicalPath(path);
  // A queue reached through a symbolic link shows its project in only one of its two spellings.
  const spellings = id === path ? [id] : [id, resolve(path)];
  const reconciled = rootAbove(spellings, RECONCILIATION_QUEUE);
  const entry = ofRoot === undefined ? (listed ?? readEntry(fleet, id)) : undefined;
  const formerRoot = entry && hasLeftItsRoot(entry) ? (entry.project_root ?? undefined) : undefined;
  const remembered = formerRoot === undefined ? entry?.project_root : undefined;
  const likelyRoot = ofRoot ?? remembered ?? rootAbove(spellings, MAIN_QUEUE);
  if (id.includes("/prompts/") && id.startsWith(`${canonicalPath(join(fleet.root, "prompts"))}/`)) {
    return { id, kind: "prompts", projectRoot: likelyRoot, orchestrated: false, formerRoot };
  }
  if (reconciled !== undefined)
    return { id, kind: "reconciliation", projectRoot: reconciled, orchestrated: false };
  const owner = await findOwner(
    id,
    [
      likelyRoot ?? [],
      ...spellings.filter((one) => !one.startsWith(`${fleet.root}/`)).map(foldersAbove),
    ].flat(),
  );
  return {
    id,
    kind: "project",
    projectRoot: owner ?? likelyRoot,
    orchestrated: owner !== undefined,
    formerRoot,
  };
}

/** Whether another project now stands where the queue's own project was. */
function hasLeftItsRoot({ project_root: root, project_id: id }: KnownQueue): boolean {
  return (
    root !== null && id !== undefined && isDirectory(root) && checkoutId(root) !== id && folderId(root) !== id
  );
}

// The fix gate keeps its state in this folder too. Creating that must not move a project's queue.
function holdsQueue(folder: string): boolean {
  if (!isDirectory(folder)) return false;
  if (!existsSync(join(folder, "b3-state.lock")) && !existsSync(join(folder, "b3-state.json"))) return true;
  return listFolder(folder).some((name) => !name.startsWith("b3-state."));
}

export async function configuredQueue(root: string): Promise<string | undefined> {
  const config = await loadProjectConfig(root);
  return config && resolve(root, expandHome(config.escalation.queue_dir));
}

async function findOwner(dir: string, roots: readonly string[]): Promise<string | undefined> {
  for (const root of new Set(roots)) {
    if (findConfigFile(root) === undefined) continue;
    // A config that cannot be read may name this queue, so the queue can be read but not closed.
    const configured = await configuredQueue(root).catch(() => dir);
    if (canonicalPath(configured ?? dir) === dir) return canonicalPath(root);
  }
  return undefined;
}

function rootAbove(spellings: readonly string[], tail: string): string | undefined {
  const path = spellings.find((spelling) => spelling.endsWith(tail));
  return path && canonicalPath(path.slice(0, -tail.length) || "/");
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

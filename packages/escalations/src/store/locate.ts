import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, isDirectory, listFolder } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { findConfigFile, loadProjectConfig } from "@watchbill/shared/project/config";
import { foldProject, type ProjectAliases } from "@watchbill/shared/project/name";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { readSettings } from "@watchbill/shared/settings";
import { ownQueuePath, readKnown, remember, rememberedRoot } from "./known.ts";
import { MAIN_QUEUE, type QueueFolder, RECONCILIATION_QUEUE } from "./layout.ts";
import type { Unreadable } from "./read.ts";

export interface Queue extends QueueFolder {
  readonly kind: "project" | "reconciliation";
  /** Undefined for a folder that belongs to no project we know of. */
  readonly projectRoot: string | undefined;
  /** The root's folder name, folded. Two projects can share it: only `dir` tells queues apart. */
  readonly project: string | undefined;
  /** An orchestrator owns it, so closes must go through that orchestrator's server. */
  readonly orchestrated: boolean;
}

/** The flags by which a command names its queue. */
export interface QueueOptions {
  queueDir?: string;
  projectRoot?: string;
}

/**
 * The queue that a command means. `--queue-dir` wins, and must exist. Next come the orchestrator config's
 * folder, an existing `data/escalations`, and last the one kept in the fleet root. Creates nothing.
 */
export async function locateQueue({ queueDir, projectRoot }: QueueOptions = {}): Promise<Queue> {
  if (queueDir !== undefined) {
    if (queueDir !== "" && isDirectory(canonicalPath(queueDir))) return queueAt(queueDir);
    throw new UsageError(
      `--queue-dir is not a folder: ${JSON.stringify(queueDir)}`,
      "Check the spelling, or leave the flag out to use this project's queue.",
    );
  }
  const root = findProjectRoot(projectRoot);
  const conventional = join(root, MAIN_QUEUE);
  const path =
    (await configuredQueue(root)) ?? (holdsQueue(conventional) ? conventional : ownQueuePath(root));
  return queueAt(path, root);
}

/** Describes the queue at a path, which need not exist. `ofRoot` is for a caller that found it from its project. */
export async function queueAt(path: string, ofRoot?: string): Promise<Queue> {
  const dir = canonicalPath(path);
  // A queue reached through a symbolic link shows its project in only one of its two spellings.
  const spellings = [dir, resolve(path)];
  const reconciliationRoot = rootAbove(spellings, RECONCILIATION_QUEUE);
  const likelyRoot = reconciliationRoot ?? ofRoot ?? rememberedRoot(dir) ?? rootAbove(spellings, MAIN_QUEUE);
  const candidates = [likelyRoot ?? [], ...spellings.map(foldersAbove)].flat();
  const owner = reconciliationRoot === undefined ? await findOwner(dir, candidates) : undefined;
  const projectRoot = owner ?? likelyRoot;
  return {
    dir,
    kind: reconciliationRoot === undefined ? "project" : "reconciliation",
    projectRoot,
    project: projectRoot === undefined ? undefined : foldProject(basename(projectRoot), aliases()),
    orchestrated: owner !== undefined,
  };
}

// The fix gate keeps its state in this folder too. Creating that must not move a project's queue.
function holdsQueue(folder: string): boolean {
  if (!isDirectory(folder)) return false;
  if (!existsSync(join(folder, "b3-state.lock")) && !existsSync(join(folder, "b3-state.json"))) return true;
  return listFolder(folder).some((name) => !name.startsWith("b3-state."));
}

async function configuredQueue(root: string): Promise<string | undefined> {
  const config = await loadProjectConfig(root);
  return config && resolve(root, config.escalation.queue_dir);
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

// A mistake in the settings must not stop a question.
function aliases(): ProjectAliases {
  try {
    return readSettings().project_aliases ?? {};
  } catch (error) {
    warn(`ignored the project aliases: ${messageOf(error)}`);
    return {};
  }
}

/** Creates the queue's folder and makes it known in the fleet root, so that a brief finds it. */
export function ensureQueue(queue: Queue): void {
  try {
    ensureFolder(queue.dir);
  } catch (error) {
    throw cannotStore(queue, error);
  }
  try {
    remember(queue.dir, queue.projectRoot);
  } catch (error) {
    // A sandbox may let an agent write to its project alone. Any other failure is worth a retry.
    if (!["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw cannotStore(queue, error);
    warn(`a brief may not find ${queue.dir}, as it cannot be listed in the fleet root: ${messageOf(error)}`);
  }
}

export function cannotStore(queue: QueueFolder, cause: unknown): WatchbillError {
  if (cause instanceof WatchbillError && !/^E[A-Z]+$/.test(cause.code)) return cause;
  return new WatchbillError("cannot_store", `cannot store anything in ${queue.dir}: ${messageOf(cause)}`, {
    hint: "If a sandbox keeps this folder read-only, file through `escalation-queue mcp`, run outside it.",
    cause,
  });
}

/** Every existing queue that has been filed to on this machine. */
export async function knownQueues(): Promise<{ queues: Queue[]; unreadable: Unreadable[] }> {
  const { entries, unreadable } = readKnown();
  const own = listFolder(join(fleetRoot(), "queues")).map((name) => join(fleetRoot(), "queues", name));
  const dirs = new Set([...entries.map((entry) => entry.queue_dir), ...own].map(canonicalPath));
  return { queues: await Promise.all([...dirs].filter(isDirectory).map((dir) => queueAt(dir))), unreadable };
}

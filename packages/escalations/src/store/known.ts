// The fleet root's list of queues: a small file for each, so that adding one needs no lock.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, listFolder, readJson, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { indentedJson } from "@watchbill/shared/json";
import { type KnownQueue, knownQueueSchema } from "@watchbill/shared/schemas/known-queue";
import { validate } from "@watchbill/shared/validate";
import { ownQueuePath as currentPath } from "@watchbill/storage/files/queues/own-queue";
import type { Unreadable } from "./read.ts";

/** A file name that a person can recognise and that no other path shares. */
export function nameFor(path: string, title: string = basename(path)): string {
  const label = title.replace(/[^\w-]+/g, "_").slice(0, 40);
  return `${label}-${fnv1a(path, { size: 64 }).toString(16).padStart(16, "0")}`;
}

/** Where a project with no queue of its own keeps one, out of reach of `git clean`. */
export function ownQueuePath(projectRoot: string): string {
  return currentPath({ root: fleetRoot(), warn: (): void => {} }, projectRoot);
}

/** Changes whenever a queue is first filed to. */
export const knownQueuesFolder = (): string => join(fleetRoot(), "known-queues");
const entryPath = (dir: string): string => join(knownQueuesFolder(), `${nameFor(dir)}.json`);

/** The project that a queue was filed to from, if the list says. */
export function rememberedRoot(dir: string): string | undefined {
  const path = entryPath(dir);
  try {
    return validate(knownQueueSchema, readJson(path), path).project_root ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(dir: string, projectRoot: string | undefined): void {
  const path = entryPath(dir);
  if (existsSync(path) && rememberedRoot(dir) === projectRoot) {
    syncEarlierWrites(knownQueuesFolder());
    return;
  }
  ensureFolder(knownQueuesFolder());
  replaceFile(path, indentedJson({ queue_dir: dir, project_root: projectRoot ?? null }));
}

export function readKnown(): { entries: KnownQueue[]; unreadable: Unreadable[] } {
  const entries: KnownQueue[] = [];
  const unreadable: Unreadable[] = [];
  for (const name of listFolder(knownQueuesFolder()).filter((name) => name.endsWith(".json"))) {
    const path = join(knownQueuesFolder(), name);
    try {
      entries.push(validate(knownQueueSchema, readJson(path), path));
    } catch (error) {
      unreadable.push({ path, reason: messageOf(error) });
    }
  }
  return { entries, unreadable };
}

import { basename } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { loadProjectConfig } from "@watchbill/shared/project/config";
import { foldProject } from "@watchbill/shared/project/name";
import { openTasksDb } from "@watchbill/shared/tasks-db";
import type { Statuses } from "../orphans.ts";

/** Looks a project up by its id, among `roots`. Each task store is read once, and only if asked for. */
export async function statusReader(
  roots: readonly string[],
): Promise<(project: string) => Promise<Statuses> | undefined> {
  const readers = new Map<string, () => Promise<Statuses>>();
  for (const root of new Set(roots.map(canonicalPath))) {
    const config = await loadProjectConfig(root).catch(asError);
    // A broken config might have given the root another id, so its tasks may not be the ones meant.
    const fault = config instanceof Error ? Promise.resolve(config) : undefined;
    const id = foldProject((config instanceof Error ? undefined : config?.project_id) || basename(root));
    let statuses: Promise<Statuses> | undefined = fault;
    if (readers.has(id)) warn(`ignored ${root}: an earlier root is also project ${id}`);
    else readers.set(id, () => (statuses ??= readStatuses(root).catch(asError)));
  }
  return (project) => readers.get(foldProject(project))?.();
}

async function readStatuses(root: string): Promise<Statuses> {
  const store = await openTasksDb(root);
  const statuses = new Map<string, Set<string>>();
  for (const { id, status } of store.statuses())
    statuses.set(id, (statuses.get(id) ?? new Set()).add(status));
  // An emptied store would make every record look orphaned.
  return statuses.size > 0 ? statuses : new Error(`${store.database.path} holds no tasks`);
}

function asError(error: unknown): Error {
  return new Error(messageOf(error));
}

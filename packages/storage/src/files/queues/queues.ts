import { basename, join } from "node:path";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { canonicalPath, isDirectory, listFolder } from "@watchbill/shared/files";
import { foldProject, type ProjectAliases } from "@watchbill/shared/project/name";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import { readSettings } from "@watchbill/shared/settings";
import { compareText } from "@watchbill/shared/text";
import type { Topic } from "../../interface/changes.ts";
import type { OpenRecords, Queue, QueueOptions, QueueSearch, Queues } from "../../interface/queue.ts";
import { type Found, type Unreadable, unreadableAt } from "../../interface/results.ts";
import { readOpenRecords } from "../queue/open-records.ts";
import { FileQueue } from "../queue/queue.ts";
import type { Fleet } from "../storage.ts";
import { knownQueuesFolder, readEntries } from "./known.ts";
import { describeFolder, otherFolders, promptsPath, queuePathOf, usualFolders } from "./locate.ts";
import { vanishedQueues } from "./moved.ts";
import { claimOwnQueue } from "./own-queue.ts";

export class FileQueues implements Queues {
  readonly topic: Topic;
  readonly #fleet: Fleet;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
    this.topic = { source: knownQueuesFolder(fleet) };
  }

  async locate(options: QueueOptions = {}): Promise<Queue> {
    const queue = await this.#locate(options);
    if (queue.kind !== "prompts") return queue;
    throw new UsageError(
      `${queue.id} holds the clients' own prompts, which only a person may read or answer`,
      "Run `watchbill` to see them.",
    );
  }

  async #locate({ queueDir, projectRoot }: QueueOptions): Promise<Queue> {
    if (queueDir === undefined) {
      const root = findProjectRoot(projectRoot);
      try {
        claimOwnQueue(this.#fleet, root);
      } catch {
        // Reading must work on a disk that is full or read-only. The next write claims it.
      }
      return this.at(await queuePathOf(this.#fleet, root), root);
    }
    if (queueDir !== "" && isDirectory(canonicalPath(queueDir))) return this.at(queueDir);
    throw new UsageError(
      `--queue-dir is not a folder: ${JSON.stringify(queueDir)}`,
      "Check the spelling, or leave the flag out to use this project's queue.",
    );
  }

  async prompts(projectRoot?: string): Promise<Queue> {
    const root = findProjectRoot(projectRoot);
    return this.at(promptsPath(this.#fleet, root), root);
  }

  async at(
    path: string,
    ofRoot?: string,
    aliases: ProjectAliases = projectAliases(this.#fleet),
  ): Promise<FileQueue> {
    const info = await describeFolder(this.#fleet, path, ofRoot);
    const root = info.projectRoot ?? info.formerRoot;
    const project = root && foldProject(basename(root), aliases);
    return new FileQueue(this.#fleet, { ...info, project });
  }

  normalId(id: string): string {
    return canonicalPath(id);
  }

  async others(queue: Queue): Promise<Queue[]> {
    const folders = otherFolders(new FileQueue(this.#fleet, queue));
    const others = await Promise.all(folders.map(({ dir }) => this.at(dir, queue.projectRoot)));
    return others.filter(({ kind }) => kind !== "prompts");
  }

  async list(): Promise<Found<Queue>> {
    const { records: known, unreadable } = readEntries(this.#fleet);
    const records = await this.#existing(known);
    return { records, unreadable: [...unreadable, ...vanishedQueues(this.#fleet, known, records)] };
  }

  async #existing(known: readonly KnownQueue[]): Promise<Queue[]> {
    const own = ["queues", "prompts"]
      .map((name) => join(this.#fleet.root, name))
      .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)));
    const dirs = new Set([...known.map((entry) => entry.queue_dir), ...own].map(canonicalPath));
    const aliases = projectAliases(this.#fleet);
    return Promise.all([...dirs].filter(isDirectory).map((dir) => this.at(dir, undefined, aliases)));
  }

  async search({
    projectRoots: named,
    ids = [],
  }: QueueSearch): Promise<Found<Queue> & { projectRoots: string[] }> {
    const roots = new Set(named?.map((root) => findProjectRoot(root)) ?? defaultRoots());
    const queues = new Map<string, Queue>();
    const unreadable: Unreadable[] = [];
    const add = async (path: string, root?: string): Promise<void> => {
      if (!isDirectory(path)) return;
      const listed = queues.get(canonicalPath(path));
      // The list has the place where a project last filed, and it may have moved since.
      if (listed && (root === undefined || isDirectory(listed.projectRoot ?? ""))) return;
      const queue = await this.at(path, root);
      queues.set(queue.id, queue);
    };
    const rootsOfQueues = (): string[] =>
      [...queues.values()].flatMap(({ projectRoot }) => projectRoot ?? []);

    let known: KnownQueue[] = [];
    try {
      const entries = readEntries(this.#fleet);
      known = entries.records.filter(({ project_root }) => !named || roots.has(project_root ?? ""));
      if (!named) unreadable.push(...entries.unreadable);
      for (const queue of named ? [] : await this.#existing(known)) queues.set(queue.id, queue);
    } catch (error) {
      unreadable.push(unreadableAt(this.#fleet.root, error));
    }
    // Only a search of the whole fleet goes on to the projects of the queues that records point at.
    for (const id of named ? [] : new Set(ids)) await add(id);
    // A checkout may be deleted while its questions live on in the fleet root.
    for (const root of [...new Set([...roots, ...rootsOfQueues()])].filter(isDirectory)) {
      try {
        for (const path of usualFolders(this.#fleet, root)) await add(path, root);
        await add(await queuePathOf(this.#fleet, root), root);
      } catch (error) {
        unreadable.push({ path: root, reason: messageOf(error) });
      }
    }
    for (const id of new Set(ids)) await add(id);
    const records = [...queues.values()].sort((left, right) => compareText(left.id, right.id));
    return {
      records,
      unreadable: [...unreadable, ...vanishedQueues(this.#fleet, known, records)],
      projectRoots: [...new Set([...roots, ...rootsOfQueues()])],
    };
  }

  async readOpen(queues: readonly Queue[]): Promise<OpenRecords[]> {
    return queues.map((queue) => ({ queue, ...readOpenRecords(new FileQueue(this.#fleet, queue)) }));
  }
}

/** A mistake in the settings must not stop a question. */
export function projectAliases({ root, warn }: Fleet): ProjectAliases {
  try {
    return readSettings(root).project_aliases ?? {};
  } catch (error) {
    warn(`ignored the project aliases: ${messageOf(error)}`);
    return {};
  }
}

function defaultRoots(): string[] {
  const listed = listedProjectRoots().map(canonicalPath).filter(isDirectory);
  return listed.length > 0 ? listed : [findProjectRoot()];
}

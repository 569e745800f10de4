import { basename, join } from "node:path";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { canonicalPath, isDirectory, listFolder } from "@watchbill/shared/files";
import { foldProject, type ProjectAliases } from "@watchbill/shared/project/name";
import { findProjectRoot, listedProjectRoots } from "@watchbill/shared/project/root";
import { readSettings } from "@watchbill/shared/settings";
import { compareText } from "@watchbill/shared/text";
import type { Topic } from "../../interface/changes.ts";
import { MAIN_QUEUE, RECONCILIATION_QUEUE } from "../../interface/ids.ts";
import type { OpenRecords, Queue, QueueOptions, QueueSearch, Queues } from "../../interface/queue.ts";
import { type Found, unreadableAt } from "../../interface/results.ts";
import { readOpenRecords } from "../queue/open-records.ts";
import { FileQueue } from "../queue/queue.ts";
import type { Fleet } from "../storage.ts";
import { knownQueuesFolder, readEntries } from "./known.ts";
import {
  describeFolder,
  otherFolders,
  promptsPath,
  queuePathOf,
} from "./locate.ts";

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

  async at(path: string, ofRoot?: string, aliases: ProjectAliases = this.#aliases()): Promise<FileQueue> {
    const info = await describeFolder(this.#fleet, path, ofRoot);
    const project = info.projectRoot && foldProject(basename(info.projectRoot), aliases);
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
    const { records, unreadable } = readEntries(this.#fleet);
    const own = ["queues", "prompts"]
      .map((name) => join(this.#fleet.root, name))
      .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)));
    const dirs = new Set([...records.map((entry) => entry.queue_dir), ...own].map(canonicalPath));
    const aliases = this.#aliases();
    const queues = [...dirs].filter(isDirectory).map((dir) => this.at(dir, undefined, aliases));
    return { records: await Promise.all(queues), unreadable };
  }

  async search({
    projectRoots: named,
    ids = [],
  }: QueueSearch): Promise<Found<Queue> & { projectRoots: string[] }> {
    const roots = new Set(named?.map((root) => findProjectRoot(root)) ?? defaultRoots());
    const { records, unreadable }: Found<Queue> = named
      ? { records: [], unreadable: [] }
      : await this.list().catch((error) => ({
          records: [],
          unreadable: [unreadableAt(this.#fleet.root, error)],
        }));
    const queues = new Map(records.map((queue) => [queue.id, queue]));
    const add = async (path: string, root?: string): Promise<void> => {
      if (!isDirectory(path) || queues.has(canonicalPath(path))) return;
      const queue = await this.at(path, root);
      queues.set(queue.id, queue);
    };
    const rootsOfQueues = (): string[] =>
      [...queues.values()].flatMap(({ projectRoot }) => projectRoot ?? []);

    // Only a sweep of the whole fleet goes on to the projects of the queues that records point at.
    if (named === undefined) for (const id of new Set(ids)) await add(id);
    for (const root of rootsOfQueues()) roots.add(root);
    // A checkout may be deleted while its questions live on in the fleet root.
    for (const root of [...roots].filter(isDirectory)) {
      try {
        await add(await queuePathOf(this.#fleet, root), root);
      } catch (error) {
        unreadable.push({ path: root, reason: messageOf(error) });
      }
      await add(join(root, MAIN_QUEUE), root);
      await add(join(root, RECONCILIATION_QUEUE), root);
      await add(promptsPath(this.#fleet, root), root);
    }
    for (const id of new Set(ids)) await add(id);
    return {
      records: [...queues.values()].sort((left, right) => compareText(left.id, right.id)),
      unreadable,
      projectRoots: [...new Set([...roots, ...rootsOfQueues()])],
    };
  }

  async readOpen(queues: readonly Queue[]): Promise<OpenRecords[]> {
    return queues.map((queue) => ({ queue, ...readOpenRecords(new FileQueue(this.#fleet, queue)) }));
  }

  // A mistake in the settings must not stop a question.
  #aliases(): ProjectAliases {
    try {
      return readSettings(this.#fleet.root).project_aliases ?? {};
    } catch (error) {
      this.#fleet.warn(`ignored the project aliases: ${messageOf(error)}`);
      return {};
    }
  }
}

function defaultRoots(): string[] {
  const listed = listedProjectRoots().map(canonicalPath).filter(isDirectory);
  return listed.length > 0 ? listed : [findProjectRoot()];
}

import { basename } from "node:path";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { canonicalPath, isDirectory } from "@watchbill/shared/files";
import { foldProject, type ProjectAliases } from "@watchbill/shared/project/name";
import { findProjectRoot } from "@watchbill/shared/project/root";
import type { KnownQueue } from "@watchbill/shared/schemas/known-queue";
import { readSettings } from "@watchbill/shared/settings";
import type { Topic } from "../../interface/changes.ts";
import type { OpenRecords, Queue, QueueOptions, QueueSearch, Queues } from "../../interface/queue.ts";
import type { Found } from "../../interface/results.ts";
import { readOpenRecords } from "../queue/open-records.ts";
import { FileQueue } from "../queue/queue.ts";
import type { Fleet } from "../storage.ts";
import { knownQueuesFolder } from "./known.ts";
import { describeFolder, otherFolders, promptsPath, queuePathOf } from "./locate.ts";
import { claimOwnQueue } from "./own-queue.ts";
import type { Open } from "./search.ts";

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
    listed?: KnownQueue,
  ): Promise<FileQueue> {
    const info = await describeFolder(this.#fleet, path, ofRoot, listed);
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
    return (await import("./search.ts")).listQueues(this.#fleet, this.#opener());
  }

  async search(search: QueueSearch): Promise<Found<Queue> & { projectRoots: string[] }> {
    return (await import("./search.ts")).searchQueues(this.#fleet, this.#opener(), search);
  }

  /** Reads the settings once for many queues. */
  #opener(): Open {
    const aliases = projectAliases(this.#fleet);
    return (path, ofRoot, listed) => this.at(path, ofRoot, aliases, listed);
  }

  async readOpen(queues: readonly Queue[], askIds?: ReadonlySet<string>): Promise<OpenRecords[]> {
    return readOpenRecords(this.#fleet, queues, askIds);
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

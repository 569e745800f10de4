// A project's queue is in the database, unless an orchestrator owns it. A queue in files stays in sight
// until it has been imported, so that turning the database on hides no question.
import { UsageError } from "@watchbill/shared/errors";
import { foldProject } from "@watchbill/shared/project/name";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { compareText } from "@watchbill/shared/text";
import { projectAliases } from "../files/queues/queues.ts";
import type { Topic } from "../interface/changes.ts";
import type { OpenRecords, Queue, QueueOptions, QueueSearch, Queues } from "../interface/queue.ts";
import { type Found, unreadableAt } from "../interface/results.ts";
import type { Database } from "./client/database.ts";
import { isDatabaseId, isPromptsId, nameProject, promptsIdOf, queueIdsOf } from "./queue/names.ts";
import { DatabaseQueue } from "./queue/queue.ts";
import { folderTime, type ThisHost } from "./this-host.ts";

export class DatabaseQueues implements Queues {
  readonly topic: Topic = { source: "db:#queues" };
  readonly #db: Database;
  readonly #host: ThisHost;
  readonly #files: Queues;

  constructor(db: Database, host: ThisHost, files: Queues) {
    this.#db = db;
    this.#host = host;
    this.#files = files;
  }

  async locate(options: QueueOptions = {}): Promise<Queue> {
    const { queueDir } = options;
    if (queueDir !== undefined && isDatabaseId(queueDir)) {
      if (!isPromptsId(queueDir) && (await this.#stored(queueDir)).length > 0) return this.at(queueDir);
      throw new UsageError(`--queue-dir names no project's queue: ${JSON.stringify(queueDir)}`);
    }
    const inFiles = await this.#files.locate(options);
    if (inFiles.orchestrated) return inFiles;
    if (queueDir === undefined) return this.ofProject(findProjectRoot(options.projectRoot), false);
    const imported = await this.#host.imports.get(inFiles.id);
    return imported ? this.at(imported.queue) : inFiles;
  }

  async prompts(projectRoot?: string): Promise<Queue> {
    return this.ofProject(findProjectRoot(projectRoot), true);
  }

  async at(id: string): Promise<Queue> {
    if (!isDatabaseId(id)) return this.#files.at(id);
    return this.#known(id, (await this.#stored(id))[0]?.project ?? id);
  }

  normalId(id: string): string {
    return isDatabaseId(id) ? id : this.#files.normalId(id);
  }

  async others(queue: Queue): Promise<Queue[]> {
    const { id, kind, projectRoot } = queue;
    if (kind !== "project" || projectRoot === undefined) return [];
    const inFiles = await this.#files.locate({ projectRoot });
    const folders = [...((await inFiles.exists()) ? [inFiles] : []), ...(await this.#files.others(inFiles))];
    const { records } = await this.#notImported({ records: folders, unreadable: [] });
    // This host has noted the queues that it filed to, such as before the project had a remote.
    for (const other of queueIdsOf(projectRoot)) {
      if (other === id || (await this.#host.checkoutOf(other)) === undefined) continue;
      records.push(new DatabaseQueue(this.#db, this.#host, other, queue.project ?? other, projectRoot));
    }
    return records.filter((other) => other.id !== id);
  }

  async list(): Promise<Found<Queue>> {
    const { records, unreadable } = await this.#notImported(await this.#files.list());
    return { records: [...(await this.#all()), ...records], unreadable };
  }

  async search({ projectRoots, ids = [] }: QueueSearch): Promise<Found<Queue> & { projectRoots: string[] }> {
    const inFiles = await this.#files.search({ projectRoots, ids: ids.filter((id) => !isDatabaseId(id)) });
    const { records, unreadable } = await this.#notImported(inFiles);
    const idsOf = (root: string): string[] => queueIdsOf(root).flatMap((id) => [id, promptsIdOf(id)]);
    const named = projectRoots?.map((root) => findProjectRoot(root));
    const stored = await (named
      ? this.#existing(new Set([...named.flatMap(idsOf), ...ids.filter(isDatabaseId)]), named)
      : this.#all());
    return {
      records: [...stored, ...records].sort((left, right) => compareText(left.id, right.id)),
      unreadable,
      projectRoots: [
        ...new Set([...inFiles.projectRoots, ...stored.flatMap(({ projectRoot }) => projectRoot ?? [])]),
      ],
    };
  }

  readOpen(queues: readonly Queue[]): Promise<OpenRecords[]> {
    const readOne = async (queue: Queue): Promise<OpenRecords[]> => {
      if (!isDatabaseId(queue.id)) return this.#files.readOpen([queue]);
      try {
        const [found, asks] = await Promise.all([queue.pending(), queue.openAsks()]);
        return [{ queue, ...found, asks: new Map(asks.map((ask) => [ask.id, ask])) }];
      } catch (error) {
        return [{ queue, records: [], unreadable: [unreadableAt(queue.id, error)], asks: new Map() }];
      }
    };
    return Promise.all(queues.map(readOne)).then((read) => read.flat());
  }

  ofProject(root: string, isPrompts: boolean, env?: NodeJS.ProcessEnv): Queue {
    const { id, title } = nameProject(root, env);
    const project = foldProject(title, projectAliases(this.#host.fleet));
    return new DatabaseQueue(this.#db, this.#host, isPrompts ? promptsIdOf(id) : id, project, root);
  }

  /** Its checkout is one of `roots`, else the one that we are in, else the one that this host last filed from. */
  async #known(id: string, project: string, roots: readonly string[] = this.#here()): Promise<Queue> {
    const isOurs = (root: string): boolean =>
      queueIdsOf(root).some((ours) => id === ours || id === promptsIdOf(ours));
    return new DatabaseQueue(
      this.#db,
      this.#host,
      id,
      project,
      roots.find(isOurs) ?? (await this.#host.checkoutOf(id)),
    );
  }

  #here(): string[] {
    try {
      return [findProjectRoot()];
    } catch {
      return [];
    }
  }

  #stored(id: string): Promise<{ id: string; project: string }[]> {
    return this.#db.read("select id, project from watchbill.queues where id = $a", id);
  }

  async #existing(ids: Iterable<string>, roots?: readonly string[]): Promise<Queue[]> {
    const rows = (await Promise.all([...ids].map((id) => this.#stored(id)))).flat();
    return Promise.all(rows.map(({ id, project }) => this.#known(id, project, roots)));
  }

  async #all(): Promise<Queue[]> {
    const rows = await this.#db.query<{ id: string; project: string }>(
      "select id, project from watchbill.queues",
    );
    const roots = this.#here();
    return Promise.all(rows.map(({ id, project }) => this.#known(id, project, roots)));
  }

  async #notImported(found: Found<Queue>): Promise<Found<Queue>> {
    const result: Found<Queue> = { records: [], unreadable: [...found.unreadable] };
    for (const queue of found.records) {
      const imported = queue.orchestrated ? undefined : await this.#host.imports.get(queue.id);
      if (imported === undefined) result.records.push(queue);
      else if (imported.folder_time !== folderTime(queue.id)) {
        const reason = `${queue.id} has changed since it was imported. Run \`watchbill db import\` again`;
        result.unreadable.push({ path: queue.id, reason });
      } else if (imported.unfinished?.length) {
        const reason =
          `${imported.unfinished.join(", ")} clashed on import, and can be reached only in ${queue.id}. ` +
          "Answer and collect that with no database set, or withdraw it, and run `watchbill db import` again";
        result.unreadable.push({ path: queue.id, reason });
      }
    }
    return result;
  }
}

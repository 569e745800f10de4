import type { Topic } from "../../interface/changes.ts";
import type { StoredText } from "../../interface/documents.ts";
import { checkId, idKeyOf } from "../../interface/ids.ts";
import type { Pruned, Queue, QueueInfo, QueueLocks, QueueWriter } from "../../interface/queue.ts";
import type { Database } from "../client/database.ts";
import { Documents } from "../documents.ts";
import { databaseText } from "../table.ts";
import type { ThisHost } from "../this-host.ts";
import { isPromptsId } from "./names.ts";
import { DatabaseQueueReader } from "./reader.ts";
import { DatabaseWriter } from "./writer.ts";

export class DatabaseQueue extends DatabaseQueueReader implements Queue {
  readonly kind: QueueInfo["kind"];
  readonly projectRoot: string | undefined;
  readonly project: string;
  readonly orchestrated: boolean = false;
  readonly spansHosts: boolean = true;
  readonly topic: Topic;
  readonly #host: ThisHost;

  constructor(db: Database, host: ThisHost, id: string, project: string, projectRoot: string | undefined) {
    super(db, id, host.warn);
    this.kind = isPromptsId(id) ? "prompts" : "project";
    this.project = project;
    this.projectRoot = projectRoot;
    this.topic = { source: id };
    this.#host = host;
  }

  async exists(): Promise<boolean> {
    return (await this.db.read("select from watchbill.queues where id = $a", this.id)).length > 0;
  }

  ensure(): Promise<void> {
    return this.write({ queue: true }, async () => {});
  }

  async write<Result>(locks: QueueLocks, work: (writer: QueueWriter) => Promise<Result>): Promise<Result> {
    const { asks, queue, records = [], task } = locks;
    const mayFile = asks || queue || task !== undefined;
    if (mayFile) await this.#host.noteCheckout(this.id, this.projectRoot);
    const names = [
      ...(asks ? [{ name: `${this.id} asks` }] : []),
      ...(queue ? [{ name: this.id }] : []),
      ...(records.length > 0 ? [{ name: `${this.id} records`, keys: records.map((id) => checkId(id)) }] : []),
      ...(task === undefined ? [] : [{ name: `${this.id} counters`, keys: [idKeyOf(task)] }]),
    ];
    return this.db.write(names, async () => {
      if (mayFile)
        await this.db.query(
          "insert into watchbill.queues values ($1, $2) on conflict do nothing",
          this.id,
          this.project,
        );
      return work(new DatabaseWriter(this.db, this, locks));
    });
  }

  text(name: string): StoredText {
    return databaseText(new Documents(this.db, `text:${this.id}`), name, () => this.ensure());
  }

  /** A close is one transaction, so none is ever cut short. */
  async archiveClosed(): Promise<void> {}

  async prune(cutoff: number, apply: boolean): Promise<Pruned> {
    return (await import("./prune.ts")).pruneQueue(this.db, this, cutoff, apply);
  }

  /** The last number that this host's files gave out, so that a later import of them does not clash. */
  lastInFiles(key: string): number {
    return this.kind === "project" ? this.#host.lastIssued(this.projectRoot, key) : 0;
  }
}

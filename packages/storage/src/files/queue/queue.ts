import { basename } from "node:path";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { ensureFolder, isDirectory } from "@watchbill/shared/files";
import { withLock } from "@watchbill/shared/lock";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import {
  type Escalation,
  type Headline,
  headlineSchema,
  statusSchema,
} from "@watchbill/shared/schemas/escalation";
import { fileVersion } from "@watchbill/shared/watch";
import type { Topic } from "../../interface/changes.ts";
import type { StoredText } from "../../interface/documents.ts";
import { idKeyOf } from "../../interface/ids.ts";
import type {
  PastQuestion,
  Pruned,
  Queue,
  QueueInfo,
  QueueLocks,
  QueueWriter,
  StoredAsk,
} from "../../interface/queue.ts";
import type { Found, Lookup } from "../../interface/results.ts";
import { readChecked } from "../json-file.ts";
import { register } from "../queues/known.ts";
import { otherFolders } from "../queues/locate.ts";
import type { Fleet } from "../storage.ts";
import { fileText } from "../text.ts";
import { readAnswer } from "./answers.ts";
import { asksFolder, asksLockPath, findAsks, moveOldAsks, openAsks, readAsks } from "./asks.ts";
import { clusterReader } from "./clusters.ts";
import { counterLockPath, issueId } from "./counter.ts";
import { lastNoted, noteSeen } from "./last-seen.ts";
import { isRecordName, lockPath, type QueueFolder, queueLockPath } from "./layout.ts";
import { lookUp, readEach, readRecord, recordNames, scanAll, scanPending } from "./read.ts";
import { FileWriter } from "./writer.ts";

/** A queue in a folder. Its id is the folder's path. */
export class FileQueue implements Queue, QueueFolder {
  readonly id: string;
  readonly dir: string;
  readonly kind: QueueInfo["kind"];
  readonly projectRoot: string | undefined;
  readonly project: string | undefined;
  readonly orchestrated: boolean;
  readonly topic: Topic;
  readonly fleet: Fleet;
  readonly #clusters: (since: number) => Escalation[];

  constructor(fleet: Fleet, info: QueueInfo) {
    this.id = info.id;
    this.dir = info.id;
    this.kind = info.kind;
    this.projectRoot = info.projectRoot;
    this.project = info.project;
    this.orchestrated = info.orchestrated;
    this.topic = { source: info.id };
    this.fleet = fleet;
    this.#clusters = clusterReader(this);
  }

  async exists(): Promise<boolean> {
    return isDirectory(this.dir);
  }

  async pending(): Promise<Found<Escalation>> {
    return scanPending(this, readRecord);
  }

  async headlines(): Promise<Found<Headline>> {
    return scanPending(this, (path) => readChecked(headlineSchema, path));
  }

  async versions(ids?: readonly string[]): Promise<Map<string, string>> {
    const names = ids?.map((id) => `${id}.json`).filter(isRecordName) ?? recordNames(this.dir);
    return byId(
      names.map((name) => basename(name, ".json")),
      // One that is listed but cannot be examined is still worth a read, which names the fault.
      (id) => fileVersion(`${this.dir}/${id}.json`) ?? (ids ? undefined : ""),
    );
  }

  async get(id: string): Promise<Escalation | undefined> {
    return readEach(this, [id], readRecord).get(id);
  }

  async getMany(ids: Iterable<string>): Promise<Lookup<Escalation>> {
    return lookUp(this, ids, readRecord);
  }

  async statuses(ids: Iterable<string>): Promise<Lookup<string>> {
    return lookUp(this, ids, (path) => readChecked(statusSchema, path)?.status);
  }

  async all(keep: (record: Escalation) => boolean = () => true): Promise<Found<Escalation>> {
    return scanAll(this, keep);
  }

  async closedSince(
    since: number,
    _latest?: number,
    pending?: ReadonlySet<string>,
  ): Promise<Found<PastQuestion>> {
    return (await import("./history.ts")).closedSince(this, since, pending);
  }

  async clusters(since: number): Promise<Escalation[]> {
    return this.#clusters(since);
  }

  async openAsks(fingerprint?: string): Promise<StoredAsk[]> {
    return openAsks(this, { fingerprint });
  }

  async findAsks(fingerprints: readonly string[]): Promise<StoredAsk[]> {
    return findAsks(this, fingerprints);
  }

  async getAsks(ids: Iterable<string>): Promise<Map<string, StoredAsk>> {
    return new Map(readAsks(this, [...ids]).map((ask) => [ask.id, ask]));
  }

  async getAnswers(ids: Iterable<string>): Promise<Map<string, StoredAnswer>> {
    return byId(ids, (id) => readAnswer(this, id));
  }

  text(name: string): StoredText {
    return fileText(`${this.dir}/${name}`, () => this.ensure());
  }

  async ensure(): Promise<void> {
    try {
      register(this);
    } catch (error) {
      throw this.#cannotStore(error);
    }
  }

  async write<Result>(locks: QueueLocks, work: (writer: QueueWriter) => Promise<Result>): Promise<Result> {
    const key = locks.task === undefined ? undefined : idKeyOf(locks.task);
    const mayFile = locks.asks || locks.queue || key !== undefined;
    const paths = [
      ...(locks.asks ? [asksLockPath(this)] : []),
      ...(locks.queue ? [queueLockPath(this)] : []),
      ...(locks.records ?? []).toSorted().map((id) => lockPath(this, id)),
      ...(key === undefined ? [] : [counterLockPath(this, key)]),
    ];
    const issued: string[] = [];
    const writer = new FileWriter(this, locks, async () => {
      if (key === undefined) throw new Error("an id is issued only under a task's lock");
      const id = issueId(this, key, otherFolders(this), lastNoted(this, key));
      issued.push(id);
      return id;
    });
    try {
      if (mayFile) register(this);
      if (locks.asks) ensureFolder(asksFolder(this));
      // A queue that does not exist has no record to lock.
      return await withLock(isDirectory(this.dir) ? paths : [], async () => {
        try {
          if (locks.asks) moveOldAsks(this);
          const result = await work(writer);
          if (writer.archiveClosed() || issued.length > 0 || locks.asks) noteSeen(this, issued);
          return result;
        } finally {
          writer.finish();
        }
      });
    } catch (error) {
      throw mayFile ? this.#cannotStore(error) : error;
    }
  }

  async archiveClosed(): Promise<void> {
    return (await import("./prune.ts")).archiveClosed(this);
  }

  async prune(cutoff: number, apply: boolean): Promise<Pruned> {
    return (await import("./prune.ts")).pruneQueue(this, cutoff, apply);
  }

  #cannotStore(cause: unknown): unknown {
    if (cause instanceof WatchbillError && !/^E[A-Z]+$/.test(cause.code)) return cause;
    return new WatchbillError("cannot_store", `cannot store anything in ${this.dir}: ${messageOf(cause)}`, {
      hint: "If a sandbox keeps this folder read-only, file through `escalation-queue mcp`, run outside it.",
      cause,
    });
  }
}

function byId<Row>(ids: Iterable<string>, read: (id: string) => Row | undefined): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const id of ids) {
    const row = read(id);
    if (row !== undefined) rows.set(id, row);
  }
  return rows;
}

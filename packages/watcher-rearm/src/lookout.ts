import { basename, dirname } from "node:path";
import {
  type Escalation,
  isRecordName,
  type QueueFolder,
  readRootFile,
  rootFileNames,
} from "@watchbill/escalations";
import { messageOf } from "@watchbill/shared/errors";
import { type Changes, fileVersion } from "@watchbill/shared/watch";
import type { Exclusions } from "./exclusions.ts";
import { type Filter, matches, oldest } from "./waking.ts";
import { warnOnce } from "./warn-once.ts";

/** Looks through one queue for a record to wake for. */
export class Lookout {
  readonly #queue: QueueFolder;
  readonly #filter: Filter;
  readonly #exclusions: Exclusions;
  /** The version at which each file was of no interest. A busy queue is scanned every second. */
  readonly #passedOver = new Map<string, string>();

  constructor(queue: QueueFolder, filter: Filter, exclusions: Exclusions) {
    this.#queue = queue;
    this.#filter = filter;
    this.#exclusions = exclusions;
  }

  /** Excludes every record that is there now. Returns the ids of those that would have woken us. */
  takeBaseline(): string[] {
    const names = rootFileNames(this.#queue);
    const hidden = Array.from(this.#wanted(names), (record) => record.id);
    this.#exclusions.add(names);
    return hidden;
  }

  /** The first wanted record that an event names, or else the oldest of a whole scan. */
  async look(changes: Changes): Promise<Escalation | undefined> {
    if (changes === "everything") return this.#scan();
    const names = this.#recordNames(changes);
    for (const name of names) this.#passedOver.delete(name);
    const freedAnId = await this.#exclusions.reload();
    return freedAnId ? this.#scan() : this.#wanted(names).next().value;
  }

  async #scan(): Promise<Escalation | undefined> {
    // In this order, an id that was excluded before its record appeared cannot fire.
    const names = rootFileNames(this.#queue);
    await this.#exclusions.reload();
    return oldest(this.#wanted(names), ({ id, timestamp }) =>
      warnOnce(`${id} counts as oldest, as its timestamp cannot be read: ${JSON.stringify(timestamp)}`),
    );
  }

  #recordNames(paths: Iterable<string>): string[] {
    return [...paths]
      .filter((path) => dirname(path) === this.#queue.dir)
      .map((path) => basename(path))
      .filter(isRecordName);
  }

  *#wanted(names: readonly string[]): Generator<Escalation, undefined> {
    for (const name of names) {
      const record = this.#exclusions.has(name) ? undefined : this.#readIfMatching(name);
      if (record !== undefined && !this.#exclusions.has(record.id)) yield record;
    }
  }

  #readIfMatching(name: string): Escalation | undefined {
    const version = fileVersion(`${this.#queue.dir}/${name}`);
    if (version !== undefined && this.#passedOver.get(name) === version) return undefined;
    try {
      const record = readRootFile(this.#queue, name);
      if (record !== undefined && matches(record, this.#filter)) return record;
    } catch (error) {
      warnOnce(`skipped ${name}: ${messageOf(error)}`);
      // The fault may be the disk's and pass, so the file is read again at the next scan.
      return undefined;
    }
    if (version !== undefined) this.#passedOver.set(name, version);
    return undefined;
  }
}

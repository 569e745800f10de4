import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Changes, Queue } from "@watchbill/storage";
import type { Exclusions } from "./exclusions.ts";
import { type Filter, matches, oldest } from "./waking.ts";
import { warnOnce } from "./warn-once.ts";

/** A scan holds no more records than this in memory. */
const READ_AT_ONCE = 500;

/** Looks through one queue for a record to wake for. */
export class QueueScanner {
  readonly #queue: Queue;
  readonly #filter: Filter;
  readonly #exclusions: Exclusions;
  /** The version at which each record was of no interest. A busy queue is scanned every second. */
  readonly #passedOver = new Map<string, string>();

  constructor(queue: Queue, filter: Filter, exclusions: Exclusions) {
    this.#queue = queue;
    this.#filter = filter;
    this.#exclusions = exclusions;
  }

  /** Excludes every record that is there now. Returns the ids of those that would have woken us. */
  async takeBaseline(): Promise<string[]> {
    const versions = await this.#queue.versions();
    await this.#exclusions.reload();
    const hidden = await this.#wanted([...versions]);
    this.#exclusions.add([...versions.keys()]);
    return hidden.map(({ id }) => id);
  }

  /** The first wanted record that a change names, or else the oldest of a whole scan. */
  async find(changes: Changes): Promise<Escalation | undefined> {
    if (changes === "everything") return this.#scan();
    const named = changes.filter(({ source }) => source === this.#queue.topic.source);
    const ids = named.flatMap(({ key }) => key ?? []);
    if ((await this.#exclusions.reload()) || ids.length < named.length) return this.#scan();
    for (const id of ids) this.#passedOver.delete(id);
    return (await this.#wanted([...(await this.#queue.versions(ids))]))[0];
  }

  async #scan(): Promise<Escalation | undefined> {
    // In this order, an id that was excluded before its record appeared cannot fire.
    const versions = [...(await this.#queue.versions())];
    await this.#exclusions.reload();
    let first: Escalation | undefined;
    for (let start = 0; start < versions.length; start += READ_AT_ONCE) {
      const wanted = await this.#wanted(versions.slice(start, start + READ_AT_ONCE));
      first = oldest(first ? [first, ...wanted] : wanted, ({ id, timestamp }) =>
        warnOnce(`${id} counts as oldest, as its timestamp cannot be read: ${JSON.stringify(timestamp)}`),
      );
    }
    return first;
  }

  async #wanted(versions: readonly [id: string, version: string][]): Promise<Escalation[]> {
    const unread = new Map(
      versions.filter(([id, version]) => !this.#exclusions.has(id) && this.#passedOver.get(id) !== version),
    );
    const { records, unreadable } = await this.#queue.getMany(unread.keys());
    // The fault may be the disk's and pass, so such a record is read again at the next scan.
    for (const [id, { reason }] of unreadable) warnOnce(`skipped ${id}.json: ${reason}`);
    const wanted: Escalation[] = [];
    for (const [id, record] of records) {
      if (!matches(record, this.#filter)) this.#passedOver.set(id, unread.get(id) ?? "");
      else if (!this.#exclusions.has(record.id)) wanted.push(record);
    }
    return wanted;
  }
}

import { askedByClusters } from "@watchbill/escalations/rules/audience";
import { membersOf } from "@watchbill/escalations/rules/members";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { OpenRecords, Queue, StoredAsk, Unreadable } from "@watchbill/storage";
import { indexBy } from "../keys.ts";

/** One reading of a queue, indexed so that no question costs a pass over the others. */
export class QueueIndex {
  readonly queue: Queue;
  readonly pending: readonly Escalation[];
  /** The uncollected asks, by record id. */
  readonly asks: ReadonlyMap<string, StoredAsk>;
  /** Grows as `fetch` meets more. */
  readonly unreadable: Unreadable[];
  /** Whether every pending record was read. */
  readonly isWhole: boolean;
  readonly #records: Map<string, Escalation | undefined>;
  readonly #clustersByMember: Map<string, Escalation[]>;
  readonly #askedByCluster: Set<string>;

  constructor({ queue, records, unreadable, asks }: OpenRecords) {
    this.queue = queue;
    this.pending = records;
    this.asks = asks;
    this.unreadable = [...unreadable];
    this.isWhole = unreadable.length === 0;
    this.#records = new Map(records.map((record) => [record.id, record]));
    this.#clustersByMember = indexBy(records, ({ level, members }) => (level === 2 ? members : []));
    this.#askedByCluster = askedByClusters(queue, records);
  }

  isAskedByCluster(id: string): boolean {
    return this.#askedByCluster.has(id);
  }

  isPendingMember(id: string): boolean {
    return this.#clustersByMember.has(id) && this.find(id)?.status === "pending";
  }

  /** The pending clusters that hold this record. */
  clustersOf(id: string): string[] {
    return this.#clustersByMember.get(id)?.map((cluster) => cluster.id) ?? [];
  }

  membersOf(cluster: Escalation): string[] {
    return membersOf(cluster, (ids) => ids.flatMap((id) => this.find(id) ?? []));
  }

  /** Whether this reading could have missed the record. */
  hides(id: string): boolean {
    return this.unreadable.some((fault) => fault.id === undefined || fault.id === id);
  }

  /** A pending record, or one that was fetched. */
  find(id: string): Escalation | undefined {
    return this.#records.get(id);
  }

  /** Reads these records, and their members at any depth, for `find` to return. */
  async fetch(ids: readonly string[]): Promise<void> {
    const wanted = [...new Set(ids)].filter((id) => !this.#records.has(id) && !this.hides(id));
    if (wanted.length === 0) return;
    const { records, unreadable } = await this.queue.getMany(wanted);
    for (const id of wanted) this.#records.set(id, records.get(id));
    for (const [id, fault] of unreadable) this.unreadable.push({ ...fault, id });
    await this.fetch([...records.values()].flatMap(({ members }) => members));
  }
}

// Which of a queue's pending records a person is asked.

import { indexBy } from "@watchbill/shared/index-by";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import type { OpenRecords, Queue, QueueInfo, StoredAsk, Unreadable } from "@watchbill/storage";
import { askedByClusters, membersOf } from "./rules/members.ts";

type Reading = Pick<OpenRecords, "queue"> &
  Partial<Pick<OpenRecords, "unreadable" | "asks">> & { records?: readonly Escalation[] };
type Tiers = Pick<QueueInfo, "kind" | "orchestrated">;

/** Whether a steward or a watcher takes the records below level 2. */
export function hasLowerTiers({ kind, orchestrated }: Tiers): boolean {
  return orchestrated || kind === "reconciliation";
}

/** With no lower tiers, nobody stands between an agent and a person, whatever the level. */
export function waitsForPerson(queue: Tiers, record: Pick<Escalation, "status" | "level">): boolean {
  return isPending(record) && (record.level >= 2 || !hasLowerTiers(queue));
}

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
  readonly hasClusters: boolean;
  readonly #records: Map<string, Escalation | undefined>;
  readonly #clustersByMember: Map<string, Escalation[]>;
  readonly #askedByCluster: Set<string>;

  constructor({ queue, records = [], unreadable = [], asks = new Map() }: Reading) {
    this.queue = queue;
    this.pending = records;
    this.asks = asks;
    this.unreadable = [...unreadable];
    this.isWhole = unreadable.length === 0;
    this.#records = new Map(records.map((record) => [record.id, record]));
    this.#clustersByMember = indexBy(records, ({ level, members }) => (level === 2 ? members : []));
    this.hasClusters = this.#clustersByMember.size > 0;
    this.#askedByCluster = this.hasClusters && !hasLowerTiers(queue) ? askedByClusters(records) : new Set();
  }

  /** What a person is asked: the records that wait for one, less those that a cluster stands for. */
  waitingForPerson(): Escalation[] {
    return this.pending.filter(
      (record) =>
        waitsForPerson(this.queue, record) &&
        !(record.level === 2 ? this.#askedByCluster : this.#clustersByMember).has(record.id),
    );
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
    if (cluster.members.length === 0) return [];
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

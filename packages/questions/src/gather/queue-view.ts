import { basename } from "node:path";
import { type Escalation, findEscalations, type Queue, type Scan, scanPending } from "@watchbill/escalations";
import { membersOf } from "@watchbill/escalations/rules/members";
import { messageOf } from "@watchbill/shared/errors";
import { isVetoPin, pinOf } from "@watchbill/shared/keep-open";
import { indexBy } from "../keys.ts";
import type { Shortfall } from "../model.ts";
import type { Surroundings } from "../rules/gates.ts";

/** One reading of a queue, indexed so that no item costs a pass over the others. */
export class QueueView {
  readonly queue: Queue;
  readonly pending: readonly Escalation[];
  readonly #shortfalls: Shortfall[];
  readonly #records: Map<string, Escalation | undefined>;
  readonly #pendingIds: Set<string>;
  readonly #unreadable = new Set<string>();
  readonly #clustersByMember: Map<string, Escalation[]>;
  readonly #vetoesByTask: Map<string, Escalation[]>;
  readonly #hasLowerTiers: boolean;
  readonly #covered: Set<string>;
  readonly #isListed: boolean;
  readonly #isWhole: boolean;

  constructor(queue: Queue, shortfalls: Shortfall[]) {
    const { records, unreadable } = scan(queue);
    this.queue = queue;
    this.pending = records;
    this.#shortfalls = shortfalls;
    this.#records = new Map(records.map((record) => [record.id, record]));
    this.#pendingIds = new Set(this.#records.keys());
    this.#clustersByMember = indexBy(records, ({ level, members }) => (level === 2 ? members : []));
    this.#vetoesByTask = indexBy(records.filter(isVetoPin), ({ task_id }) => [task_id]);
    this.#hasLowerTiers = queue.orchestrated || queue.kind === "reconciliation";
    this.#covered = this.#hasLowerTiers ? new Set() : this.#coveredByClusters();
    this.#isListed = unreadable[0]?.path !== queue.dir;
    this.#isWhole = unreadable.length === 0;
    for (const fault of unreadable) {
      this.#unreadable.add(basename(fault.path, ".json"));
      shortfalls.push({ source: "escalation_queue", ...fault });
    }
  }

  /** The records that wait for a person. With no orchestrator, nobody stands between an agent and one. */
  questions(): Escalation[] {
    return this.pending.filter(({ id, level }) =>
      level === 2 ? !this.isAskedByCluster(id) : !this.#hasLowerTiers && !this.isPendingMember(id),
    );
  }

  /** Whether a record that was put to a person is left out, since answering its cluster will close it. */
  isAskedByCluster(id: string): boolean {
    return this.#covered.has(id);
  }

  isPendingMember(id: string): boolean {
    return this.#clustersByMember.has(id) && this.#pendingIds.has(id);
  }

  membersOf(cluster: Escalation): string[] {
    return membersOf(cluster, (ids) => {
      this.fetch(ids);
      return ids.flatMap((id) => this.#records.get(id) ?? []);
    });
  }

  clustersOf(id: string): string[] {
    return this.#clustersByMember.get(id)?.map((cluster) => cluster.id) ?? [];
  }

  /** Whether this reading could have missed the record. */
  hides(id: string): boolean {
    return !this.#isListed || this.#unreadable.has(id);
  }

  /** Reads these records with one walk of the archive, for `find` to return. */
  fetch(ids: readonly string[]): void {
    const wanted = ids.filter((id) => !this.#records.has(id) && !this.hides(id));
    if (wanted.length === 0) return;
    for (const id of wanted) this.#records.set(id, undefined);
    try {
      const { records, unreadable } = findEscalations(this.queue, wanted);
      for (const [id, record] of records) this.#records.set(id, record);
      for (const [id, fault] of unreadable) {
        this.#unreadable.add(id);
        this.#shortfalls.push({ source: "escalation_queue", ...fault });
      }
    } catch (error) {
      for (const id of wanted) this.#unreadable.add(id);
      this.#shortfalls.push({ source: "escalation_queue", path: this.queue.dir, reason: messageOf(error) });
    }
  }

  /** Undefined for a record that is absent or unreadable. */
  find(id: string): Escalation | undefined {
    this.fetch([id]);
    return this.#records.get(id);
  }

  around(record: Escalation): Surroundings {
    const sharing = record.members.flatMap((member) => this.#clustersByMember.get(member) ?? []);
    return {
      record,
      members: record.members.map((id) => ({ id, record: this.find(id) })),
      twins: [...new Set(sharing.map(({ id }) => id))].filter((id) => id !== record.id),
      vetoes: this.#vetoesByTask.get(record.task_id)?.map(({ id }) => id) ?? [],
      queueIsWhole: this.#isWhole,
    };
  }

  /** Only an outermost cluster counts, as two may contain each other, and only one that no pin holds open. */
  #coveredByClusters(): Set<string> {
    const pendingAmong = (ids: readonly string[]): Escalation[] =>
      ids.flatMap((id) => this.#records.get(id) ?? []);
    const outermost = this.pending.filter(({ id, level }) => level === 2 && !this.#clustersByMember.has(id));
    const covered = outermost.flatMap((cluster) => {
      const members = pendingAmong(membersOf(cluster, pendingAmong));
      return [cluster, ...members].some(pinOf) ? [] : members;
    });
    return new Set(covered.map(({ id }) => id));
  }
}

function scan(queue: Queue): Scan {
  try {
    return scanPending(queue);
  } catch (error) {
    return { records: [], unreadable: [{ path: queue.dir, reason: messageOf(error) }] };
  }
}

import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import { type Context, isUsableId, type Queue, type QueueWriter } from "@watchbill/storage";
import type { Authority } from "../rules/authority.ts";
import type { Changes } from "../rules/record.ts";
import {
  closeFieldsOf,
  closing,
  lateResolution,
  parking,
  particulars,
  type Ruling,
} from "../rules/ruling.ts";
import { type Reach, readReach } from "./reach.ts";

/** What is stored along with a ruling. */
export interface Review {
  /** More fields to change in the same write, such as the triage note. */
  changes?: Changes;
  /** Kept beside the record, and beside each member that the close reaches. */
  answer?: Omit<StoredAnswer, "asked_at" | "replaced">;
}

export interface Request extends Ruling {
  /** Called under the locks if the record is pending, and perhaps more than once. It throws to refuse. */
  review?: (record: Escalation, members: readonly Escalation[]) => Review | Promise<Review>;
}

export interface Applied {
  record: Escalation;
  applied: boolean;
  /** The ruling was kept as a late resolution. */
  late: boolean;
}

/** Writes rulings to a queue, under the locks of all the records that they reach. A refused one changes nothing. */
export async function applyRulings(
  context: Context,
  queue: Queue,
  requests: readonly Request[],
  authority: Authority,
): Promise<PromiseSettledResult<Applied>[]> {
  const locked = new Set(requests.map(({ escalation_id }) => escalation_id).filter(isUsableId));
  // Which members to lock is known only from reading, and a fold may add more before we have their locks.
  for (;;) {
    const results = await queue.write({ records: [...locked] }, async (writer) => {
      const reaches = await Promise.allSettled(
        requests.map((one) => readReach(queue, writer, one, authority)),
      );
      const found = reaches.flatMap((reach) => (reach.status === "fulfilled" ? reach.value : []));
      const count = locked.size;
      for (const { id } of found.flatMap(({ members }) => members)) locked.add(id);
      if (locked.size > count) return undefined;
      const applied = await rule(queue, writer, found, context.now());
      return reaches.map((reach) =>
        reach.status === "fulfilled" ? { ...reach, value: applied.get(reach.value) as Applied } : reach,
      );
    });
    if (results !== undefined) return results;
  }
}

// The targets are written first and decide the matter. Members then take whatever their target says, so any
// later call finishes a cascade that was cut short, and with the ruling that won.
async function rule(
  queue: Queue,
  writer: QueueWriter,
  reaches: readonly Reach[],
  now: number,
): Promise<Map<Reach, Applied>> {
  const batch = new Batch(writer);
  const results = new Map<Reach, Applied>();
  for (const reach of reaches) {
    const { request, target, review } = reach;
    const before = batch.current(target);
    const changes = changesFor(before, request, now);
    const applied = isPending(before) && changes !== undefined;
    const record = batch.change(target, applied ? { ...review.changes, ...changes } : changes, review.answer);
    results.set(reach, { record, applied, late: !applied && changes !== undefined });
  }
  await batch.save();

  const clusters = reaches.filter(
    ({ target, members }) => members.length > 0 && isClosed(batch.current(target)),
  );
  const answers = await queue.getAnswers(clusters.map(({ target }) => target.id));
  for (const { target, members } of clusters) {
    const { status, resolution, resolution_class, ruled_by_human, timestamp } = batch.current(target);
    const answer = answers.get(target.id);
    for (const member of members) {
      const close = { status, resolution, resolution_class, ruled_by_human, resolved_by: member.via };
      const before = batch.current(member);
      const changes = isPending(before) ? closing(close, now) : lateResolution(before, close, now);
      batch.change(member, changes, answer?.asked_at === timestamp ? answer : undefined);
    }
  }
  await batch.save();
  return results;
}

function changesFor(record: Escalation, ruling: Ruling, now: number): Changes | undefined {
  if (ruling.action === "park") return isPending(record) ? parking(record, ruling) : undefined;
  if (!isPending(record)) return lateResolution(record, closeFieldsOf(ruling), now);
  return { ...closing(closeFieldsOf(ruling), now), ...particulars(ruling) };
}

/** Changes that share their syncs. Each sees those before it, as two rulings may reach one record. */
class Batch {
  readonly #writer: QueueWriter;
  readonly #records = new Map<string, Escalation>();
  #changes = new Map<string, Changes>();
  #answers = new Map<string, StoredAnswer>();

  constructor(writer: QueueWriter) {
    this.#writer = writer;
  }

  current({ id, record }: Reach["target"]): Escalation {
    return this.#records.get(id) ?? record;
  }

  /** The answer is kept only if the changes close the record. */
  change(loaded: Reach["target"], changes: Changes | undefined, answer: Review["answer"]): Escalation {
    const before = this.current(loaded);
    if (changes === undefined) return before;
    const after = { ...before, ...changes };
    this.#records.set(loaded.id, after);
    this.#changes.set(loaded.id, { ...this.#changes.get(loaded.id), ...changes });
    if (answer && isPending(before) && isClosed(after))
      this.#answers.set(loaded.id, answerBeside(before, answer));
    return after;
  }

  async save(): Promise<void> {
    await this.#writer.saveAnswers(this.#answers);
    await this.#writer.update(this.#changes);
    this.#answers = new Map();
    this.#changes = new Map();
  }
}

export function answerBeside(record: Escalation, answer: NonNullable<Review["answer"]>): StoredAnswer {
  return { ...answer, asked_at: record.timestamp, replaced: [] };
}

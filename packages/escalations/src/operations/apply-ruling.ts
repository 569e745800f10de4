// Closes or parks records: under their locks, it loads each, checks the ruling against it, and writes.
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import {
  type Context,
  checkId,
  isUsableId,
  type Queue,
  type QueueInfo,
  type QueueWriter,
} from "@watchbill/storage";
import { notFound } from "../refusal.ts";
import type { Authority } from "../rules/authority.ts";
import { lateResolution } from "../rules/late-resolution.ts";
import type { Changes } from "../rules/record.ts";
import type { Related } from "../rules/related.ts";
import {
  checkReach,
  checkRuling,
  checkTarget,
  closeFieldsOf,
  closing,
  parking,
  particulars,
  type Ruling,
} from "../rules/ruling.ts";
import { closeMembers, loadMembers, type Member } from "./cascade.ts";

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

/** Where a close goes. By default: to the orchestrator's server if one owns the queue, else to the files. */
export interface Route {
  /** The URL of the MCP server that closes this queue's records. */
  server?: string;
  /** A file that holds that server's bearer token. */
  serverTokenFile?: string;
  /** Write the files even though an orchestrator owns them. Its task will not resume. */
  direct?: boolean;
}

export interface ResolveOptions extends Route, Authority {}

export type Resolved = Escalation & {
  /** False if the record was closed or parked already. The other fields then show the earlier ruling. */
  applied: boolean;
  late_resolution_captured?: boolean;
  granted_files_delivery?: unknown;
  related_pending?: Related[];
};

export interface Loaded {
  /** What it is stored under, which a hand-edited `id` may no longer give. */
  id: string;
  record: Escalation;
}

/** A ruling that has passed its checks, with every record that it reaches. */
export interface Reach {
  request: Request;
  target: Loaded;
  members: Member[];
  review: Review;
}

export function isForwarded(queue: QueueInfo, { server, direct }: Route = {}): boolean {
  return !direct && (server !== undefined || queue.orchestrated);
}

/**
 * Closes records and their members, or parks them, by the route that resumes their tasks. Each ruling has a
 * result of its own: a refusal, such as `not_found` or `declared_pin_refused`, writes nothing. A fault of the
 * storage throws, and a retry finishes the job.
 */
export async function applyRulings(
  context: Context,
  queue: Queue,
  given: readonly Request[],
  options?: ResolveOptions,
): Promise<PromiseSettledResult<Resolved>[]> {
  const requests = given.map((request) => ({
    ...request,
    resolved_by: options?.identity ?? request.resolved_by,
  }));
  if (isForwarded(queue, options)) {
    return (await import("../orchestrator/forward.ts")).forwardRulings(queue, requests, options);
  }
  const locked = new Set(requests.map(({ escalation_id }) => escalation_id).filter(isUsableId));
  // Which members to lock is known only from reading, and a fold may add more before we have their locks.
  for (;;) {
    const results = await queue.write({ records: [...locked] }, async (writer) => {
      const reaches = await Promise.allSettled(requests.map((one) => readReach(queue, writer, one, options)));
      const taken = reaches.flatMap((reach) => (reach.status === "fulfilled" ? reach.value : []));
      const clusters = taken.filter(({ members }) => members.length > 0);
      const count = locked.size;
      for (const { id } of clusters.flatMap(({ members }) => members)) locked.add(id);
      if (locked.size > count) return undefined;

      const now = context.now();
      const batch = new Batch(writer);
      const ruled = reaches.map((reach) =>
        reach.status === "fulfilled" ? { ...reach, value: rule(batch, reach.value, now) } : reach,
      );
      await batch.save();
      if (clusters.length > 0) await closeMembers(queue, batch, clusters, now);
      return ruled;
    });
    if (results !== undefined) return results;
  }
}

/** Reads every record that a ruling would touch, and refuses the ruling if any of them objects. */
export async function readReach(
  queue: Queue,
  writer: QueueWriter,
  request: Request,
  authority?: Authority,
): Promise<Reach> {
  checkRuling(request, authority);
  const id = checkId(request.escalation_id);
  const record = (await writer.load([id])).get(id);
  if (record === undefined) throw notFound(queue, id);
  checkTarget(record, request, authority);
  const closes = request.action !== "park";
  const members = closes && record.members.length > 0 ? await loadMembers(writer, { id, record }) : [];
  const records = members.map((member) => member.record);
  if (closes) checkReach(record, records, request, authority);
  const review = isPending(record) ? await request.review?.(record, records) : undefined;
  return { request, target: { id, record }, members, review: review ?? {} };
}

function rule(batch: Batch, { request, target, review }: Reach, now: number): Resolved {
  const before = batch.current(target);
  const changes = changesFor(before, request, now);
  const applied = isPending(before) && changes !== undefined;
  const record = batch.change(target, applied ? { ...review.changes, ...changes } : changes, review.answer);
  return {
    ...record,
    applied,
    ...(request.action !== "park" && { late_resolution_captured: !applied && changes !== undefined }),
    granted_files_delivery: applied && record.granted_files.length > 0 ? "recorded" : null,
  };
}

function changesFor(record: Escalation, ruling: Ruling, now: number): Changes | undefined {
  if (ruling.action === "park") return isPending(record) ? parking(record, ruling) : undefined;
  if (!isPending(record)) return lateResolution(record, closeFieldsOf(ruling), now);
  return { ...closing(closeFieldsOf(ruling), now), ...particulars(ruling) };
}

/** Changes that share their syncs. Each sees those before it, as two rulings may reach one record. */
export class Batch {
  readonly #writer: QueueWriter;
  readonly #records = new Map<string, Escalation>();
  #changes = new Map<string, Changes>();
  #answers = new Map<string, StoredAnswer>();

  constructor(writer: QueueWriter) {
    this.#writer = writer;
  }

  current({ id, record }: Loaded): Escalation {
    return this.#records.get(id) ?? record;
  }

  /** The answer is kept only if the changes close the record. */
  change(loaded: Loaded, changes: Changes | undefined, answer: Review["answer"]): Escalation {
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

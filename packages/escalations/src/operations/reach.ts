import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { checkId, isUsableId, type Queue, type QueueWriter } from "@watchbill/storage";
import { notFound } from "../refusal.ts";
import type { Authority } from "../rules/authority.ts";
import { checkReach, checkRuling, checkTarget } from "../rules/objections.ts";
import type { Request, Review } from "./apply-ruling.ts";

interface Loaded {
  /** What it is stored under, which a hand-edited `id` may no longer give. */
  id: string;
  record: Escalation;
}

interface Member extends Loaded {
  /** The `resolved_by` that the cascade gives it. */
  via: string;
}

export interface Reach {
  request: Request;
  target: Loaded;
  /** Each once, and a nested cluster before its own members. */
  members: Member[];
  review: Review;
}

/** Reads every record that a ruling would touch, and refuses the ruling if any of them objects. */
export async function readReach(
  queue: Queue,
  writer: QueueWriter,
  request: Request,
  authority: Authority,
): Promise<Reach> {
  checkRuling(request, authority);
  const id = checkId(request.escalation_id);
  const record = (await writer.load([id])).get(id);
  if (record === undefined) throw notFound(queue, id);
  checkTarget(record, request, authority);
  const isPark = request.action === "park";
  const members = isPark ? [] : await membersOf(writer, { id, record });
  const records = members.map((member) => member.record);
  if (!isPark) checkReach(record, records, request, authority);
  const review = isPending(record) ? await request.review?.(record, records) : undefined;
  return { request, target: { id, record }, members, review: review ?? {} };
}

async function membersOf(writer: QueueWriter, target: Loaded): Promise<Member[]> {
  const seen = new Set([target.id]);
  const members: Member[] = [];
  const clusters = [target];
  for (const cluster of clusters) {
    const ids = cluster.record.members.filter((id) => isUsableId(id) && !seen.has(id) && seen.add(id));
    if (ids.length === 0) continue;
    const via = CASCADE_PREFIX + cluster.id;
    const records = await writer.load(ids).catch((cause: unknown) => {
      throw new WatchbillError(
        "unreadable_member",
        `a member of ${cluster.id} cannot be read: ${messageOf(cause)}`,
        {
          hint: "It may be pinned, so nothing was closed. Repair the file or move it out of the queue.",
          cause,
        },
      );
    });
    for (const [id, record] of records) {
      members.push({ id, record, via });
      // One that this cascade closed before it was cut short may still have open members.
      if (isPending(record) || record.resolved_by === via) clusters.push({ id, record });
    }
  }
  return members;
}

// Closing a cluster closes its members. The cluster is written first and decides the matter. Members then take
// whatever it says, so any later call finishes a cascade that was cut short, and with the ruling that won.
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import { isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import { isUsableId, type Queue, type QueueWriter } from "@watchbill/storage";
import { lateResolution } from "../rules/late-resolution.ts";
import { closing } from "../rules/ruling.ts";
import type { Batch, Loaded, Reach } from "./apply-ruling.ts";

export interface Member extends Loaded {
  /** The `resolved_by` that the cascade gives it. */
  via: string;
}

/** Each once, and a nested cluster before its own members. */
export async function loadMembers(writer: QueueWriter, target: Loaded): Promise<Member[]> {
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

/** Call it once the clusters themselves are saved. */
export async function closeMembers(
  queue: Queue,
  batch: Batch,
  clusters: readonly Reach[],
  now: number,
): Promise<void> {
  const closed = clusters.filter(({ target }) => isClosed(batch.current(target)));
  const answers = await queue.getAnswers(closed.map(({ target }) => target.id));
  for (const { target, members } of closed) {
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
}

import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import { isPending } from "@watchbill/shared/schemas/escalation";
import { notFound } from "../refusal.ts";
import type { Authority } from "../rules/authority.ts";
import { checkReach, checkTarget } from "../rules/objections.ts";
import type { Ruling } from "../rules/ruling.ts";
import { isUsableId, type QueueFolder } from "../store/layout.ts";
import { type Entry, loadEntries } from "../store/rewrite.ts";

export interface Member extends Entry {
  /** The `resolved_by` that the cascade gives it. */
  via: string;
}

export interface Reach {
  target: Entry;
  /** Each once, and a nested cluster before its own members. */
  members: Member[];
}

/** Reads every record that a ruling would touch, and refuses the ruling if any of them objects. */
export function examine(queue: QueueFolder, ruling: Ruling, authority: Authority): Reach {
  const [target] = loadEntries(queue, [ruling.escalation_id]);
  if (target === undefined) throw notFound(queue, ruling.escalation_id);
  checkTarget(target.record, ruling, authority);
  if (ruling.action === "park") return { target, members: [] };
  const members = membersOf(queue, target);
  checkReach(
    target.record,
    members.map(({ record }) => record),
    ruling,
    authority,
  );
  return { target, members };
}

function membersOf(queue: QueueFolder, target: Entry): Member[] {
  const seen = new Set([target.id]);
  const members: Member[] = [];
  const clusters = [target];
  for (const cluster of clusters) {
    const ids = cluster.record.members.filter((id) => isUsableId(id) && !seen.has(id) && seen.add(id));
    const via = CASCADE_PREFIX + cluster.id;
    for (const entry of loadMembers(queue, cluster, ids)) {
      members.push({ ...entry, via });
      // One that this cascade closed before it was cut short may still have open members.
      if (isPending(entry.record) || entry.record.resolved_by === via) clusters.push(entry);
    }
  }
  return members;
}

function loadMembers(queue: QueueFolder, cluster: Entry, ids: readonly string[]): Entry[] {
  try {
    return loadEntries(queue, ids);
  } catch (cause) {
    throw new WatchbillError(
      "unreadable_member",
      `a member of ${cluster.id} cannot be read: ${messageOf(cause)}`,
      {
        hint: "It may be pinned, so nothing was closed. Repair the file or move it out of the queue.",
        cause,
      },
    );
  }
}

import { withLock } from "@watchbill/shared/lock";
import { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import type { Authority } from "../rules/authority.ts";
import { closing, lateResolution, parking, particulars, type Ruling, verdictOf } from "../rules/ruling.ts";
import { lockPath, type QueueFolder } from "../store/layout.ts";
import { archiveAll, type Changes, type Entry, save, saveAll } from "../store/rewrite.ts";
import { examine, type Member, type Reach } from "./reach.ts";

export interface Applied {
  record: Escalation;
  applied: boolean;
  /** The ruling was kept as a late resolution. */
  late: boolean;
}

/** Writes a ruling to the queue's files, holding the lock of every record that it reaches. */
export async function applyRuling(
  queue: QueueFolder,
  ruling: Ruling,
  authority: Authority,
): Promise<Applied> {
  // Which locks to take is known only from reading, and a fold may add members before we have them.
  let ids = idsIn(examine(queue, ruling, authority));
  for (;;) {
    const locked = new Set(ids);
    const result = await withLock(
      ids.map((id) => lockPath(queue, id)),
      () => {
        const reach = examine(queue, ruling, authority);
        ids = idsIn(reach);
        if (!ids.every((id) => locked.has(id))) return undefined;
        return ruling.action === "park"
          ? park(reach.target, ruling)
          : close(queue, reach, ruling, Date.now());
      },
    );
    if (result !== undefined) return result;
  }
}

function idsIn({ target, members }: Reach): string[] {
  return [target, ...members].map(({ id }) => id).sort();
}

function park(target: Entry, ruling: Ruling): Applied {
  const changes = isPending(target.record) ? parking(target.record, ruling) : undefined;
  return {
    record: save(target, changes),
    applied: changes !== undefined,
    late: false,
  };
}

// The target is written first and decides the matter. Members then take whatever it says, so any later
// call finishes a cascade that was cut short, and with the ruling that won.
function close(queue: QueueFolder, { target, members }: Reach, ruling: Ruling, now: number): Applied {
  const applied = isPending(target.record);
  const changes = applied
    ? { ...closing(verdictOf(ruling), now), ...particulars(ruling) }
    : lateResolution(target.record, verdictOf(ruling), now);
  const record = save(target, changes);
  if (isClosed(record)) {
    const reached = [...cascade(record, members, now), { ...target, record }];
    archiveAll(
      queue,
      reached.filter((entry) => isClosed(entry.record)),
      now,
    );
  }
  return { record, applied, late: !applied && changes !== undefined };
}

function cascade(
  { status, resolution, resolution_class, ruled_by_human }: Escalation,
  members: readonly Member[],
  now: number,
): Entry[] {
  const untouched: Entry[] = [];
  const updates: [Entry, Changes][] = [];
  for (const member of members) {
    const verdict = { status, resolution, resolution_class, ruled_by_human, resolved_by: member.via };
    const changes = isPending(member.record)
      ? closing(verdict, now)
      : lateResolution(member.record, verdict, now);
    if (changes === undefined) untouched.push(member);
    else updates.push([member, changes]);
  }
  return [...saveAll(updates), ...untouched];
}

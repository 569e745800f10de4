// Which pending records the watcher has yet to deal with.
import { addExclusions, excludeList, readExclusions } from "@watchbill/escalations/exclusions";
import { QueueIndex } from "@watchbill/escalations/queue-index";
import { wordingOf } from "@watchbill/escalations/wording";
import { type ClosedMember, closedMembers } from "@watchbill/queue-audit/member-chain";
import { sha256 } from "@watchbill/shared/digest";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { severityRank } from "@watchbill/shared/severity";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Queue, StoredText } from "@watchbill/storage";
import { markHandled } from "./progress.ts";
import type { Shift } from "./shift.ts";
import { progressOf, type ShiftState } from "./state.ts";

export interface VersionedRecord {
  record: Escalation;
  /** Members that were closed on their merits, so the question may have its answer already. */
  ruledMembers: ClosedMember[];
  /** Differs once there is something new to judge. A stamp or a folded repeat leaves it as it is. */
  version: string;
}

export interface UnhandledRecord extends VersionedRecord {
  /** It was dealt with once, and has changed since. */
  isChanged: boolean;
}

/** The list that `watcher-rearm` reads on this queue. */
export function ownExcludeList(queue: Queue): StoredText {
  return excludeList(queue, queue.orchestrated ? 2 : undefined);
}

export async function withVersions(queue: Queue, records: readonly Escalation[]): Promise<VersionedRecord[]> {
  const members = await queue.getMany(records.flatMap((record) => record.members));
  return records.map((record) => {
    const ruledMembers = closedMembers(record, members.records).filter(({ kind }) => kind === "RULED");
    const { timestamp, severity, amendments } = record;
    const facts = [
      timestamp,
      severity,
      amendments.at(-1),
      pinOf(record),
      wordingOf({ record }).digest,
      ruledMembers,
    ];
    return { record, ruledMembers, version: sha256(JSON.stringify(facts), 12) };
  });
}

/** The most severe first, then the most repeated, then the oldest. */
export async function unhandledRecords(
  { queue }: Shift,
  pending: readonly Escalation[],
  state: ShiftState,
): Promise<UnhandledRecord[]> {
  const [records, parked] = await Promise.all([
    withVersions(
      queue,
      queue.kind === "reconciliation"
        ? pending
        : new QueueIndex({ queue, records: pending }).waitingForPerson(),
    ),
    readExclusions(ownExcludeList(queue)),
  ]);
  return records
    .flatMap((one) => {
      const { id, updated_at, triaged_at } = one.record;
      const { handled } = progressOf(state, id);
      // A record that another tool parked has no version on file.
      const isChanged =
        handled === undefined
          ? triaged_at !== null && timeOf(updated_at) > timeOf(triaged_at)
          : handled !== one.version;
      return isChanged || !parked.has(id) ? { ...one, isChanged } : [];
    })
    .sort(
      ({ record: left }, { record: right }) =>
        severityRank(right.severity) - severityRank(left.severity) ||
        right.dedupe_count - left.dedupe_count ||
        timeOf(left.timestamp) - timeOf(right.timestamp),
    );
}

/** Stops a pending record from waking either kind of watcher. Call it last: until then it is on offer. */
export async function markParked(shift: Shift, record: Escalation): Promise<void> {
  const [current] = await withVersions(shift.queue, [record]);
  await markHandled(shift, record.id, current?.version);
  for (const level of [record.level, undefined])
    await addExclusions(excludeList(shift.queue, level), [record.id]);
}

function timeOf(text: string | null): number {
  return parseTimestamp(text) ?? 0;
}

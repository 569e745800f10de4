// A ruling on a reconciliation record is left there as amendments, for the queue's watcher to act on.
import { excludeList, removeExclusions } from "@watchbill/escalations/exclusions";
import { WatchbillError } from "@watchbill/shared/errors";
import { isPending } from "@watchbill/shared/schemas/escalation";
import type { Context, Queue } from "@watchbill/storage";
import { holdsRuling, rulingAsAmendments } from "./amendments.ts";
import { tooLate } from "./failures.ts";
import type { Job, Reviewer } from "./model.ts";
import { lastRulingOn } from "./rulings.ts";

const WATCHED_LEVELS = [undefined, 0, 1, 2];

export function amend(context: Context, queue: Queue, job: Job, review: Reviewer): Promise<void> {
  const { ruling } = job;
  const id = ruling.subject.escalation_id ?? "";
  return queue.write({ records: [id] }, async (writer) => {
    const record = (await writer.load([id])).get(id);
    if (record === undefined) throw new WatchbillError("not_found", `${id} is no longer in ${queue.id}`);
    if (holdsRuling(record, ruling)) return;
    if (!isPending(record)) throw tooLate(job, record);
    if (ruling.surface !== "" && lastRulingOn(record) !== ruling.subject.last_ruling) {
      throw new WatchbillError("closed_elsewhere", `${id} has just been answered by someone else`);
    }
    const { changes } = await review(job, record);
    // A watcher passes over a record that was not updated after it was triaged.
    const amended = rulingAsAmendments(record, ruling, context.now() + 1);
    await writer.update(new Map([[id, { ...changes, ...amended }]]));
    job.wrote = true;
  });
}

export async function wakeWatcher(job: Job): Promise<void> {
  if (job.linked === undefined) return;
  const { queue, record } = job.linked;
  job.notices.unshift("the ruling is an amendment; the reconciliation watcher will close the record");
  for (const level of WATCHED_LEVELS) {
    if (await removeExclusions(excludeList(queue, level), [record.id])) job.wrote = true;
  }
}

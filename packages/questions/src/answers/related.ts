// Questions that bear on each other: those of one cluster, one record or one task.

import type { QueueIndex } from "@watchbill/escalations/queue-index";
import { relatedPending } from "@watchbill/escalations/rules/related";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { isProblem } from "./decide.ts";
import { statusAfter } from "./failures.ts";
import type { Decided, Job, Problem } from "./model.ts";
import { leavesOpen } from "./rulings.ts";

/** A cluster would close a member whose own answer is being asked back. */
export function holdBackClusters(decided: readonly Decided[]): Decided[] {
  const askedBack = decided.flatMap(({ question, outcome }) =>
    question && isProblem(outcome) && outcome.code !== "standing" ? question : [],
  );
  return decided.map((item) => {
    const member = askedBack.find(
      ({ queueDir, escalationId }) =>
        queueDir === item.question?.queueDir && item.question.members.includes(escalationId ?? ""),
    );
    return member && !isProblem(item.outcome) ? { ...item, outcome: memberFirst(member.number) } : item;
  });
}

/**
 * A cluster goes after its members, or it would close one that has an answer of its own. A second ruling on
 * one record goes after the first. Write each batch before taking the next.
 */
export function* inBatches(jobs: readonly Job[]): Generator<Job[]> {
  const records = new Set<string>();
  const isAlone = ({ id, ruling: { subject } }: Job): boolean => {
    const record = `${subject.queue_dir} ${subject.escalation_id ?? id}`;
    return subject.members.length > 0 || records.size === records.add(record).size;
  };
  const alone = jobs.filter(isAlone);
  const size = ({ ruling }: Job): number => ruling.subject.members.length;
  yield jobs.filter((job) => !alone.includes(job));
  for (const job of alone.toSorted((left, right) => size(left) - size(right))) {
    holdBackForMember(job, jobs);
    yield [job];
  }
}

/** A cluster shares the fate of a member whose own answer failed, or must be given again. */
function holdBackForMember(cluster: Job, jobs: readonly Job[]): void {
  const { queue_dir, members } = cluster.ruling.subject;
  const member = jobs.find(
    ({ ruling: { subject }, error }) =>
      error !== undefined &&
      ["failed", "ask_back"].includes(statusAfter(error)) &&
      subject.queue_dir === queue_dir &&
      members.includes(subject.escalation_id ?? ""),
  );
  if (member) cluster.error = Object.assign(new Error(), memberFirst(member.number), { cause: member.error });
}

function memberFirst(member: number | null): Problem {
  return {
    code: "member_first",
    message: `this would also close item ${member}, whose own answer did not go through`,
  };
}

/** The records on the same task or member, less those that this call has closed. */
export function stillPending(
  record: Escalation,
  { queue, pending }: QueueIndex,
  jobs: readonly Job[],
): string[] {
  const closes = ({ error, ruling }: Job, id: string): boolean =>
    error === undefined &&
    !leavesOpen(ruling) &&
    !ruling.subject.reconciliation &&
    ruling.subject.queue_dir === queue.id &&
    (ruling.subject.escalation_id === id || ruling.subject.members.includes(id));
  return relatedPending(record, pending)
    .map(({ id }) => id)
    .filter((id) => !jobs.some((job) => closes(job, id)));
}

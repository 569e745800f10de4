// `answer --change` replaces an answer for as long as nobody has it. Both stay on record.
import { answerTo } from "@watchbill/escalations/answer";
import { closeFieldsOf } from "@watchbill/escalations/rules/ruling";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { WatchbillError } from "@watchbill/shared/errors";
import { CASCADE_PREFIX } from "@watchbill/shared/resolvers";
import type { StoredAnswer } from "@watchbill/shared/schemas/answer";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import type { LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Context, Queue, StoredAsk } from "@watchbill/storage";
import { describeQuestion } from "../gather/gather.ts";
import type { Gathered } from "../gather/model.ts";
import type { Job, Reviewer } from "./model.ts";
import { closeOf } from "./rulings.ts";

/** Lets the closed records among `entries` be answered as if they were open. */
export async function addClosedQuestions(gathered: Gathered, entries: readonly LedgerEntry[]): Promise<void> {
  const stores = {
    ...gathered,
    preparations: await gathered.readPreparations(entries.map(({ key }) => key)),
  };
  for (const { number, key, state } of entries) {
    const [kind, place = "", id = ""] = key;
    const index = state === "done" && kind === "esc" ? gathered.queues.get(place) : undefined;
    await index?.fetch([id]);
    const record = index?.find(id);
    if (record === undefined || !isClosed(record)) continue;
    const origin = { index, record, decision: undefined };
    gathered.questions.set(number, describeQuestion({ ...origin, key: ["esc", place, id] }, stores));
  }
}

export function replaceAnswer(context: Context, queue: Queue, job: Job, review: Reviewer): Promise<void> {
  const { ruling, id } = job;
  const close = closeOf(ruling);
  const ids = [id, ...ruling.subject.members];
  if (queue.orchestrated || queue.kind !== "project") {
    throw new WatchbillError("collected", `the answer to ${id} has been handed on, to be acted on at once`);
  }
  if (close.action === "park") throw new WatchbillError("refused", `${id} is closed, so it cannot be parked`);

  return queue.write({ records: ids }, async (writer) => {
    const [records, asks, answers] = await Promise.all([
      writer.load(ids),
      queue.getAsks(ids),
      queue.getAnswers(ids),
    ]);
    const target = records.get(id);
    if (target === undefined) throw new WatchbillError("not_found", `${id} is no longer in ${queue.id}`);
    const { status, resolution, resolution_class, ruled_by_human } = closeFieldsOf(close);
    // The records that an interrupted run has changed already are left alone.
    const due = closedAlongWith(target, records).filter(
      (one) => one.resolution !== resolution || one.status !== status,
    );
    if (due.length === 0) return;
    for (const record of due) refuseIfCollected(record, asks.get(record.id));
    const { changes, answer } = await review(job, target);

    const replacing = due.map((record): [string, StoredAnswer] => {
      const { replaced, asked_at, ...old } = answerTo(
        record,
        answers.get(record.id),
        ruling.subject.preparation,
      );
      return [record.id, { ...answer, asked_at, replaced: [...replaced, old] }];
    });
    await writer.saveAnswers(new Map(replacing));
    const shared = {
      status,
      resolution,
      resolution_class,
      ruled_by_human,
      resolved_at: formatTimestamp(context.now()),
    };
    const own = {
      ...changes,
      resolved_by: close.resolved_by,
      resolution_action: close.action,
      resolution_turns: ruling.turns,
    };
    await writer.update(
      new Map(due.map((record) => [record.id, { ...shared, ...(record === target && own) }])),
    );
    job.wrote = true;
    if (!asks.has(id))
      job.notices.push("it was not filed with `ask`, so whoever has read the first answer is not told");
  });
}

function closedAlongWith(target: Escalation, records: ReadonlyMap<string, Escalation>): Escalation[] {
  const reached = [target];
  for (const cluster of reached) {
    const isClosedByIt = (one: Escalation): boolean =>
      one !== target && one.resolved_by === CASCADE_PREFIX + cluster.id;
    reached.push(...[...records.values()].filter(isClosedByIt));
  }
  return reached;
}

function refuseIfCollected(record: Escalation, ask: StoredAsk | undefined): void {
  if (isWithdrawn(record)) throw new WatchbillError("refused", `${record.id} was withdrawn by its asker`);
  // Release 0.1 deleted an ask once its answer was collected.
  const wasAsked =
    record.agent_role === "agent" && record.category === "question" && record.worktree !== null;
  if (ask ? ask.collected === null : !wasAsked) return;
  const { by = "its asker", at = "some time ago" } = ask?.collected ?? {};
  throw new WatchbillError(
    "collected",
    `too late to change it: ${by} has had the answer to ${record.id} since ${at}`,
    { hint: "Tell the agent in its own session." },
  );
}

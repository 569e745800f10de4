// Asking a person takes three steps. `ask` files the question, or finds the same one. `waitForAnswer` blocks
// until it is closed. `beginCollecting` reads the answer, and its `finish` notes that the asker has it.
import { WatchbillError } from "@watchbill/shared/errors";
import type { AskerSession } from "@watchbill/shared/schemas/ask";
import { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
import { isAskerOf } from "@watchbill/shared/session/asker";
import { severityRank } from "@watchbill/shared/severity";
import { oneLine } from "@watchbill/shared/text";
import { DAY, formatTimestamp, parseTimestamp } from "@watchbill/shared/time";
import { type Context, isUnreachable, type Queue, type QueueWriter } from "@watchbill/storage";
import { isWithdrawn } from "../rules/withdrawal.ts";
import { type FiledQuestion, readQuestions } from "./find.ts";
import { type Draft, draftQuestion, type Question } from "./question.ts";
import { readSession, recordSession, updateSession, waiterFor } from "./sessions.ts";

/** How long an uncollected answer serves a repeat of an ask that has no key. */
const ANSWER_LIFETIME = 7 * DAY;

export interface Asked extends FiledQuestion {
  /** An earlier call filed it. Its record may then be closed. */
  joined: boolean;
}

/**
 * Puts a question to a person, unless the caller's same ask is pending or has an answer, in this queue or in
 * one of `others`. It collects nothing.
 */
export async function ask(
  context: Context,
  queue: Queue,
  question: Question,
  others: readonly Queue[] = [],
): Promise<Asked> {
  const now = context.now();
  const draft = draftQuestion(question, context.caller, now);
  if (question.waitFor) draft.ask.waiter = waiterFor(now, question.waitFor);
  // `recordSession` says so if the session cannot be read.
  const [session] = await Promise.all([
    readSession(context, context.caller).catch(() => {}),
    recordSession(context, queue),
  ]);
  const taken = session?.taken ?? [];

  let expired: FiledQuestion[] = [];
  const asked = await queue
    .write({ asks: true, task: draft.record.task_id }, async (writer): Promise<Asked> => {
      const earlier = await findEarlier(context, queue, others, draft, writer, taken);
      expired = earlier.filter((found) => !draft.ask.keyed && hasExpired(found.record, now));
      const same = earlier.find((found) => !expired.includes(found));
      if (same !== undefined) return { ...same, joined: true };

      const record = { ...draft.record, id: await writer.nextId() };
      await writer.create(record, draft.ask);
      return { queue, record, ask: { ...draft.ask, id: record.id }, isOwn: true, joined: false };
    })
    .catch(sayIfUnheard);

  // Left open, an old answer would still be handed over beside the new one.
  for (const old of expired) {
    const { markCollected } = await import("./collect.ts");
    await markCollected(context, old.queue, old.record.id, {
      as: "done",
      by: `asked again as ${asked.record.id}`,
    });
  }
  if (!asked.joined) return asked;
  checkSameQuestion(asked.record, draft.record);
  const isOther = (one: AskerSession["taken"][number]): boolean =>
    one.id !== asked.record.id || one.queue !== asked.queue.id;
  if (!taken.every(isOther))
    await updateSession(context, context.caller, (latest) => ({ taken: latest.taken.filter(isOther) }));
  return { ...asked, record: await applyRepeat(asked, draft, now) };
}

function sayIfUnheard(error: unknown): never {
  if (!(error instanceof WatchbillError) || !isUnreachable(error)) throw error;
  const fate = error.fields.may_be_saved ? "Asking again is safe" : "Nobody has heard the question";
  throw new WatchbillError(error.code, `${error.message}. ${fate}.`, error);
}

async function findEarlier(
  context: Context,
  queue: Queue,
  others: readonly Queue[],
  { ask: { keyed, fingerprint }, oldFingerprint }: Draft,
  writer: QueueWriter,
  taken: AskerSession["taken"],
): Promise<FiledQuestion[]> {
  const earlier: FiledQuestion[] = [];
  for (const holder of [...others, queue]) {
    // A team has too many open asks to read them all.
    const stored = await (keyed || holder.spansHosts
      ? holder.findAsks([fingerprint, oldFingerprint()])
      : holder.openAsks(fingerprint));
    // A session that comes back and asks again is told who took its answer, and no second one is sought.
    const takenHere = keyed ? [] : taken.flatMap((one) => (one.queue === holder.id ? one.id : []));
    if (takenHere.length > 0) stored.push(...(await holder.getAsks(takenHere)).values());
    const asks = stored.filter(
      (one) =>
        isAskerOf(context.caller, one, holder) &&
        one.fingerprint === (one.asker.worktree_id === null ? oldFingerprint() : fingerprint),
    );
    const { questions, missing, unreadable } = await readQuestions(context, holder, asks);
    // It may be the answer, so asking again could bring a second one.
    if (unreadable[0] !== undefined) throw new WatchbillError("unreadable", unreadable[0]);
    // Without the lock, an ask with no record may be one that is being filed.
    if (holder === queue && missing.length > 0) await writer.removeAsks(missing);
    earlier.push(...questions.filter(({ record }) => !isWithdrawn(record)));
  }
  return earlier;
}

export function hasExpired(record: Escalation, now: number): boolean {
  const answeredAt = parseTimestamp(record.resolved_at) ?? parseTimestamp(record.timestamp) ?? 0;
  return isClosed(record) && now - answeredAt > ANSWER_LIFETIME;
}

/** Only a key can join two different questions. A repeat may leave out the detail, but not change it. */
function checkSameQuestion(first: Escalation, repeat: Escalation): void {
  const textOf = ({ summary, options }: Escalation): string => [summary, ...options].map(oneLine).join("\n");
  const isSameText = textOf(first) === textOf(repeat);
  if (isSameText && ["", first.detail.trimEnd()].includes(repeat.detail)) return;
  const options = first.options.length > 0 ? ` (${first.options.join("; ")})` : "";
  throw new WatchbillError(
    "key_reused",
    `this key already names ${first.id}, which asks${isSameText ? ", with another detail" : ""}: ${first.summary}${options}`,
    {
      hint: "Nothing was asked. Give this question a key of its own, or none.",
      fields: { first_id: first.id },
    },
  );
}

/** A repeat of a pending question may raise its severity, recommend an option or allow several. */
async function applyRepeat(
  { queue, record, ask }: FiledQuestion,
  { record: { severity }, ask: repeat }: Draft,
  now: number,
): Promise<Escalation> {
  const needsRaise = (stored: Escalation): boolean => severityRank(severity) > severityRank(stored.severity);
  const choosing = {
    recommend: repeat.recommend ?? ask?.recommend ?? null,
    multi: repeat.multi || !!ask?.multi,
  };
  const isAsStored = choosing.recommend === ask?.recommend && choosing.multi === ask.multi;
  if (!isPending(record) || (isAsStored && !needsRaise(record))) return record;

  const { id } = record;
  return queue.write({ records: [id] }, async (writer) => {
    const stored = (await writer.load([id])).get(id) ?? record;
    if (!isPending(stored)) return stored;
    const latest = isAsStored ? undefined : (await queue.getAsks([id])).get(id);
    if (latest) await writer.saveAsks([{ ...latest, ...choosing }]);
    if (!needsRaise(stored)) return stored;
    const changes = { severity, updated_at: formatTimestamp(now) };
    await writer.update(new Map([[id, changes]]));
    return { ...stored, ...changes };
  });
}

// What has left the numbered list: done, answered but not yet acted on, or lost.

import { answerTo } from "@watchbill/escalations/answer";
import { queuesWithTaken, takenAsks } from "@watchbill/escalations/asking/taken";
import type { QueueIndex } from "@watchbill/escalations/queue-index";
import type { LedgerEntry } from "@watchbill/shared/schemas/ledger";
import { type ItemKey, keyText } from "@watchbill/shared/schemas/preparation";
import { compareText } from "@watchbill/shared/text";
import { type Context, unreadableAt } from "@watchbill/storage";
import { resolutionOf } from "../answers/rulings.ts";
import { projectOf, queueOf } from "../ledger/numbering.ts";
import type { DoneItem, Shortfall, UndoneAnswer } from "../model.ts";
import { askerOf } from "../rules/context.ts";
import type { Gathered } from "./model.ts";

export async function readFinished(
  context: Context,
  gathered: Gathered,
): Promise<{ undone: UndoneAnswer[]; done: DoneItem[]; lost: Shortfall[] }> {
  const { ledger, queues, isWanted } = gathered;
  const hasTaken = await queuesWithTaken(context);
  // An orchestrator acts on its own queue's answers, and only a hook that waits can act on a prompt's.
  const unattended = [...queues.values()].filter(
    ({ queue }) => queue.kind === "project" && !queue.orchestrated && isWanted(queue.project),
  );
  const withAsks = unattended.filter(({ queue, asks }) => asks.size > 0 || hasTaken(queue));
  const undone = (await Promise.all(withAsks.map((index) => undoneIn(context, index, gathered)))).flat();
  const undoneKeys = new Set(undone.map(({ key }) => keyText(key)));
  const left = ledger.entries.filter(
    (entry) =>
      entry.state === "done" && isWanted(projectOf(entry, queues)) && !undoneKeys.has(keyText(entry.key)),
  );
  // In its new place it has a later number, and may have been answered there.
  const hasMoved = ({ key, number, title = "" }: LedgerEntry): boolean =>
    ledger.entries.some(
      (other) =>
        other.number > number && other.key[2] === key[2] && other.title?.startsWith(title.slice(0, -1)),
    );
  return {
    undone: undone.sort((one, other) => compareText(one.answeredAt, other.answeredAt)),
    done: left.filter(({ vanished }) => !vanished).map(doneItem),
    lost: left.filter((entry) => entry.vanished && !hasMoved(entry)).map(lostItem),
  };
}

async function undoneIn(
  context: Context,
  index: QueueIndex,
  { ledger, readPreparations, now }: Gathered,
): Promise<UndoneAnswer[]> {
  const { queue } = index;
  const taken = await takenAsks(context, queue).catch((error: unknown) => {
    index.unreadable.push({ ...unreadableAt(queue.id, error), id: "" });
    return [];
  });
  const asks = [...index.asks.values(), ...taken];
  await index.fetch(asks.map(({ id }) => id));
  const answered = asks.flatMap((ask) => {
    const record = index.find(ask.id);
    return record?.status === "resolved" && record.timestamp === ask.asked_at ? { ask, record } : [];
  });
  if (answered.length === 0) return [];
  const stored = await queue.getAnswers(answered.map(({ ask }) => ask.id));
  // A preparation gives the wording only where the answer was not stored.
  const unstored = answered.flatMap(({ record, ask: { id } }) =>
    answerTo(record, stored.get(id)) === stored.get(id) ? [] : [["esc", queue.id, id]],
  );
  const preparations = unstored.length > 0 ? await readPreparations(unstored) : undefined;
  const numbers = new Map(ledger.entries.map(({ key, number }) => [keyText(key), number]));
  return answered.map(({ ask, record }) => {
    const key: ItemKey = ["esc", queue.id, ask.id];
    const { wording, resolution } = answerTo(record, stored.get(ask.id), preparations?.get(keyText(key)));
    return {
      key,
      id: ask.id,
      number: numbers.get(keyText(key)) ?? null,
      project: queue.project ?? "",
      question: wording.question,
      resolution,
      answeredAt: record.resolved_at ?? "",
      asker: askerOf(ask, now),
    };
  });
}

function doneItem({ number, key, title = "", done_at, answer }: LedgerEntry): DoneItem {
  const id = key.at(-1) ?? "";
  return {
    number,
    key,
    id,
    escalationId: key[0] === "esc" ? id : null,
    decisionId: key[0] === "esc" ? (answer?.subject.decision_id ?? null) : id,
    title: answer?.subject.question ?? title,
    doneAt: done_at ?? "",
    answer: answer?.applied_at ? resolutionOf(answer) : "",
  };
}

function lostItem({ number, key, title }: LedgerEntry): Shortfall {
  const path = queueOf(key) ?? "";
  const name = `item ${number}, ${key.at(-1)}${title ? ` (${title})` : ""}`;
  return {
    source: "escalation_queue",
    path,
    reason: `${name}, was deleted or moved from ${path} unanswered`,
  };
}

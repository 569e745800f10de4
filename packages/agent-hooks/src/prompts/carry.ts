// Puts a stop to a person, and turns their answers into a decision.

import { randomUUID } from "node:crypto";
import { ask } from "@watchbill/escalations/asking/ask";
import { beginCollecting } from "@watchbill/escalations/asking/collect";
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import type { Answered } from "@watchbill/escalations/asking/read-answers";
import { promptCategory, promptRefusal } from "@watchbill/escalations/rules/prompts";
import { isWithdrawn } from "@watchbill/escalations/rules/withdrawal";
import { wordingOf } from "@watchbill/escalations/wording";
import { waitWithPhone } from "@watchbill/phone/waiting";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { DAY } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";
import { type Decision, denial, type Stop } from "./stops.ts";
import { closeAbandoned, closePrompt } from "./tidy.ts";

/** Undefined leaves the client to do what it would have done. Either way, no question is left open. */
export async function carryStop(
  context: Context,
  queue: Queue,
  stop: Stop,
  interrupted: AbortSignal,
): Promise<Decision | undefined> {
  const asked: FiledQuestion[] = [];
  const startedAt = context.now();
  try {
    for (const question of stop.questions) {
      // With a key of its own, no other call can join this question or be given its answer.
      const own = { key: randomUUID(), category: promptCategory(stop.kind), waitFor: DAY };
      asked.push(await ask(context, queue, { ...question, ...own }));
    }
    await closeAbandoned(context, queue, startedAt);
    const closed = await waitForAll(context, asked, interrupted);
    if (interrupted.aborted) return undefined;
    const { answers, finish } = await beginCollecting(context, closed);
    await finish(answers);
    return decide(stop, asked, answers);
  } finally {
    for (const question of asked) await closePrompt(context, question);
  }
}

/** The questions that are closed, once all are answered, one is dismissed or the wait is cut short. */
async function waitForAll(
  context: Context,
  asked: readonly FiledQuestion[],
  interrupted: AbortSignal,
): Promise<FiledQuestion[]> {
  const dismissed = new AbortController();
  const signal = AbortSignal.any([interrupted, dismissed.signal]);
  const waits = asked.map(async (question) => {
    const latest = await waitWithPhone(context, question, { timeout: DAY, signal });
    if (latest.record.status === "dismissed") dismissed.abort();
    return latest;
  });
  return (await Promise.all(waits)).filter(({ record }) => isClosed(record));
}

function decide(
  stop: Stop,
  asked: readonly FiledQuestion[],
  answers: readonly Answered[],
): Decision | undefined {
  if (answers.some(({ record }) => isWithdrawn(record))) return undefined;
  const dismissed = answers.find(({ record }) => record.status === "dismissed");
  if (dismissed !== undefined) return denial(dismissed.answer);
  // The surfaces refuse any other answer. This is for a record that was changed behind their backs.
  const isGenuine = asked.every(({ record }, index) => {
    const answer = answers[index]?.answer;
    if (answer?.wording.digest !== wordingOf({ record }).digest) return false;
    const labels = answer.choices.map(({ label }) => label);
    return !promptRefusal({
      kind: stop.kind,
      labels,
      surface: answer.surface,
      inAgentSession: false,
      waiting: true,
    });
  });
  return isGenuine ? stop.decide(answers.map(({ answer }) => answer)) : undefined;
}

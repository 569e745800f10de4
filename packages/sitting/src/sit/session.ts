import { intro, outro } from "@clack/prompts";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { SittingView } from "@watchbill/questions/view/view";
import { counted } from "@watchbill/shared/text";
import { ask } from "./ask.ts";
import { output, showResult, showWarning } from "./screen.ts";
import { markUndone, showUndone } from "./undone.ts";

export interface Tally {
  answered: number[];
  skipped: number[];
  /** Open when the sitting ended, the skipped included. */
  waiting: number[];
  interrupted: boolean;
}

/**
 * Asks until every question is answered or skipped. Each answer is applied at once, and the sitting is
 * read again before each question, so new ones join and settled ones are never asked.
 */
export async function runSitting(
  live: LiveSitting,
  signal: AbortSignal,
  marksDone: boolean = false,
): Promise<Tally> {
  const answered = new Map<string | undefined, number>();
  const skipped = new Map<string, number>();
  const drafts = new Map<string | undefined, string>();
  let sitting = await live.read();
  intro(headline(sitting), { output });
  for (const shortfall of sitting.shortfalls) showWarning(`Some questions may be missing: ${shortfall}`);
  const undoneAtFirst = new Set(sitting.undone.map(({ key }) => key));
  if (marksDone) {
    await markUndone(live, sitting.undone, signal);
    sitting = await live.read();
  }

  for (; !signal.aborted; sitting = await live.read()) {
    // A parked question is answered, and still open.
    const [question, ...rest] = sitting.questions.filter(
      ({ key }) => !answered.has(key) && !skipped.has(key),
    );
    if (question === undefined) break;
    const twins = rest.filter(({ key }) => question.sameAs.includes(key));
    const place = answered.size + skipped.size + 1;
    const progress = `${place} of ${place + rest.length}`;
    const draft = drafts.get(question.key);
    const replies = await ask({ live, question, twins, actions: sitting.actions, progress, draft, signal });
    if (replies === "skip") for (const { key, number } of [question, ...twins]) skipped.set(key, number);
    for (const reply of typeof replies === "string" ? [] : replies) {
      const result = await live.send(reply);
      showResult(result, twins.length > 0 ? reply.number : undefined);
      if (result.applied) answered.set(reply.key, reply.number);
      else drafts.set(reply.key, reply.text);
    }
  }

  if (!marksDone) showUndone(sitting.undone.filter(({ key }) => undoneAtFirst.has(key)));
  const waiting = sitting.questions.map(({ number }) => number);
  const left = waiting.length === 0 ? "Nothing needs you." : `${waiting.length} still waiting.`;
  outro(answered.size === 0 ? left : `${answered.size} answered. ${left}`, { output });
  return {
    answered: [...answered.values()],
    skipped: [...skipped.values()],
    waiting,
    interrupted: signal.aborted,
  };
}

function headline({ questions, standing }: SittingView): string {
  const aside = standing.length === 0 ? "" : `, and ${standing.length} standing`;
  return `Sitting: ${counted(questions.length, "question")}${aside}`;
}

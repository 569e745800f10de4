import { intro, outro } from "@clack/prompts";
import type { LiveSitting } from "@watchbill/questions/view/live-sitting";
import type { SittingView } from "@watchbill/questions/view/view";
import { counted } from "@watchbill/shared/text";
import { ask } from "./ask.ts";
import { output, showResult, showWarning } from "./screen.ts";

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
export async function holdSitting(live: LiveSitting, signal: AbortSignal): Promise<Tally> {
  const answered = new Set<number>();
  const skipped = new Set<number>();
  const drafts = new Map<number, string>();
  let sitting = await live.read();
  let interrupted = false;
  intro(headline(sitting), { output });
  for (const shortfall of sitting.shortfalls) showWarning(`Some questions may be missing: ${shortfall}`);

  for (; !interrupted; sitting = await live.read()) {
    // A parked question is answered, and still open.
    const [next, ...rest] = sitting.questions.filter(
      ({ number }) => !answered.has(number) && !skipped.has(number),
    );
    if (next === undefined) break;
    const place = answered.size + skipped.size + 1;
    const progress = `${place} of ${place + rest.length}`;
    const turn = {
      question: next,
      actions: sitting.actions,
      progress,
      draft: drafts.get(next.number),
      signal,
    };
    const reply = signal.aborted ? "stop" : await ask(turn);
    if (reply === "stop") interrupted = true;
    else if (reply === "skip") skipped.add(next.number);
    else {
      const verdict = await live.send(reply);
      showResult(verdict);
      if (verdict.applied) answered.add(next.number);
      else drafts.set(next.number, reply.text);
    }
  }

  const waiting = sitting.questions.map(({ number }) => number);
  const left = waiting.length === 0 ? "Nothing needs you." : `${waiting.length} still waiting.`;
  outro(answered.size === 0 ? left : `${answered.size} answered. ${left}`, { output });
  return { answered: [...answered], skipped: [...skipped], waiting, interrupted };
}

function headline({ questions, standing }: SittingView): string {
  const aside = standing.length === 0 ? "" : `, and ${standing.length} standing`;
  return `Sitting: ${counted(questions.length, "question")}${aside}`;
}

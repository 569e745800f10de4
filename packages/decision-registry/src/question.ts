// One decision for one escalation, whoever files it and however often.
import { WatchbillError } from "@watchbill/shared/errors";
import type { ClosedState, Decision } from "@watchbill/shared/schemas/decision";
import { formatTimestamp } from "@watchbill/shared/time";
import type { StoredDecision } from "@watchbill/storage";
import { type Editor, editDecisions } from "./edit.ts";
import { localDecisionId } from "./ids.ts";
import { isRealQueue, type Registry } from "./registry.ts";
import { type Filed, type Filing, fileDecision, keysOf } from "./write.ts";

export interface Question extends Omit<Filing, "id"> {
  /** Left out for a decision that is about no escalation, which `key` must then name. */
  escalationId?: string;
  /** The decision, if the caller knows it. */
  key?: string;
  /** Closes it in the same write, unless it has evidence already. A state that a reaper has set stays. */
  closing?: {
    state: ClosedState;
    evidence: string;
    /** It takes the place of an earlier close, whatever that was. */
    replaces?: boolean;
    /** Called under the lock. It throws to refuse. */
    review?: (decision: Decision) => Promise<void>;
  };
}

/**
 * The decision about each escalation: the one on record under any id and in any state, or else a new one. It
 * never takes over the record of another queue, project or escalation. All share their locks and one sync.
 */
export async function recordQuestions(
  registry: Registry,
  questions: readonly Question[],
): Promise<PromiseSettledResult<Filed>[]> {
  if (questions.length === 0) return [];
  const ids = questions.flatMap(({ key, escalationId }) => (key === undefined && escalationId) || []);
  const known = ids.length > 0 ? (await registry.decisions.about(ids)).records : [];
  const plans = questions.map((question) => {
    const id = localDecisionId(registry.spell.queue(question.escalationsDir), question.escalationId ?? "");
    const filing = { ...question, id };
    return {
      filing,
      linked: question.key ?? linkedKey(registry, question, known),
      ...keysOf(registry, filing),
    };
  });
  return editDecisions(
    registry,
    plans.map(({ linked, key }) => linked ?? key).sort(),
    async (editor) => {
      const results: PromiseSettledResult<Filed>[] = [];
      for (const { filing, linked } of plans) {
        results.push(...(await Promise.allSettled([record(registry, editor, filing, linked)])));
      }
      return results;
    },
    plans.map(({ bareKey }) => bareKey),
  );
}

async function record(
  registry: Registry,
  editor: Editor,
  question: Question & Filing,
  linked: string | undefined,
): Promise<Filed> {
  const stored = linked === undefined ? undefined : await editor.load(linked);
  const filed =
    linked !== undefined && stored !== undefined
      ? { key: linked, decision: stored, warnings: [] }
      : await fileNew(registry, editor, question);
  const { closing } = question;
  const { key, decision } = filed;
  await closing?.review?.(decision);
  if (closing === undefined || (decision.closing_evidence !== "" && !closing.replaces)) return filed;
  const changes = {
    state: decision.state === "open" || closing.replaces ? closing.state : decision.state,
    closing_evidence: closing.evidence,
    closed_at: formatTimestamp(registry.now()),
  };
  return { ...filed, decision: editor.change(key, decision, changes) };
}

function fileNew(registry: Registry, editor: Editor, question: Question & Filing): Promise<Filed> {
  const { spell } = registry;
  const { escalationId } = question;
  if (!escalationId) throw new WatchbillError("no_record", `decision ${question.key} has no readable record`);
  const isUnrelated = (stored: Decision): boolean => {
    const stamp = spell.queue(stored.escalations_dir);
    return (
      spell.project(stored.project) !== spell.project(question.project) ||
      (stored.escalation_id || escalationId) !== escalationId ||
      (isRealQueue(stamp) && stamp !== spell.queue(question.escalationsDir))
    );
  };
  return fileDecision(registry, editor, question, isUnrelated);
}

function linkedKey(
  { spell }: Registry,
  question: Question,
  known: readonly StoredDecision[],
): string | undefined {
  const linked = known.filter(
    ({ decision }) =>
      decision.escalation_id === question.escalationId &&
      spell.queue(decision.escalations_dir) === spell.queue(question.escalationsDir),
  );
  return (linked.find(({ decision }) => decision.state === "open") ?? linked[0])?.key;
}

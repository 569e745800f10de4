// One decision for one escalation, whoever files it and however often.
import type { Decision } from "@watchbill/shared/schemas/decision";
import { localDecisionId } from "./ids.ts";
import { isRealQueue, openRegistry, type Registry } from "./registry.ts";
import { type StoredDecision, scanDecisions } from "./store.ts";
import { type Filed, type Filing, writeDecision } from "./write.ts";

export interface Question extends Omit<Filing, "id"> {
  escalationId: string;
}

/**
 * The decision about an escalation: the one on record under any id and in any state, unchanged, or
 * else a new one. It never takes over the record of another queue, project or escalation.
 */
export async function recordQuestion(
  question: Question,
  now: number,
  registry: Registry = openRegistry(),
): Promise<Filed> {
  const { spell } = registry;
  const queue = spell.queue(question.escalationsDir);
  const linked = findLinked(queue, question.escalationId, registry);
  if (linked !== undefined) return { ...linked, warnings: [] };
  const isUnrelated = (stored: Decision): boolean => {
    const stamp = spell.queue(stored.escalations_dir);
    return (
      spell.project(stored.project) !== spell.project(question.project) ||
      (stored.escalation_id || question.escalationId) !== question.escalationId ||
      (isRealQueue(stamp) && stamp !== queue)
    );
  };
  const id = localDecisionId(queue, question.escalationId);
  return writeDecision({ ...question, id }, now, registry, isUnrelated);
}

function findLinked(queue: string, escalationId: string, registry: Registry): StoredDecision | undefined {
  const linked = scanDecisions(registry.root).decisions.filter(
    ({ decision }) =>
      decision.escalation_id === escalationId && registry.spell.queue(decision.escalations_dir) === queue,
  );
  return linked.find(({ decision }) => decision.state === "open") ?? linked[0];
}

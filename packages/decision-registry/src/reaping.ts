import { messageOf } from "@watchbill/shared/errors";
import type { ClosedState, Decision } from "@watchbill/shared/schemas/decision";
import type { Queue, StoredDecision, Warn } from "@watchbill/storage";
import { type Editor, editDecisions, type Registry, type Spelling } from "./registry.ts";

/** A folded project and the canonical path of a queue. */
interface Scope {
  project: string;
  queue: string;
}

/**
 * The escalation in the scope's queue whose close also closes this decision, if there is one. A
 * record with no stamp goes by its project alone; one stamped unknown is left for a person.
 */
function awaitedEscalation(decision: Decision, scope: Scope, spell: Spelling): string | undefined {
  if (decision.state !== "open" || spell.project(decision.project) !== scope.project) return undefined;
  const stamp = spell.queue(decision.escalations_dir);
  return ((stamp === "" || stamp === scope.queue) && decision.escalation_id) || undefined;
}

/** The state that an escalation's status gives its decision. Any other status closes nothing. */
export function stateAfter(status: string | undefined): ClosedState | undefined {
  if (status === "resolved") return "answered";
  return status === "dismissed" ? "dropped" : undefined;
}

export interface Reaped {
  id: string;
  state: string;
}

/** Closes those of `stored` whose escalations in `queue` have closed. A fault is a warning, and it goes on. */
export async function reapDecisions(
  registry: Registry,
  queue: Queue,
  project: string,
  stored: readonly StoredDecision[],
  warn: Warn,
): Promise<Reaped[]> {
  const { spell } = registry;
  const scope = { project: spell.project(project), queue: queue.id };
  const waiting = stored.flatMap(({ key, decision }) => {
    const awaited = awaitedEscalation(decision, scope, spell);
    return awaited === undefined ? [] : { key, id: decision.id, awaited };
  });
  const { records: statuses, unreadable } = await queue.statuses(waiting.map(({ awaited }) => awaited));
  for (const { reason } of unreadable.values())
    warn(`an escalation cannot be read, so its decision stays open: ${reason}`);

  const due = waiting.flatMap((one) => {
    const state = stateAfter(statuses.get(one.awaited));
    return state === undefined ? [] : { ...one, state };
  });
  const reaped: Reaped[] = [];
  // In files, a decision that cannot be written must not hold up the others.
  for (const group of registry.decisions.isAtomic && due.length > 0 ? [due] : due.map((one) => [one])) {
    const closeAll = async (editor: Editor): Promise<Reaped[]> => {
      const closed: Reaped[] = [];
      for (const { key, id, awaited, state } of group) {
        const current = await editor.load(key);
        if (current === undefined || awaitedEscalation(current, scope, spell) !== awaited) continue;
        editor.change(key, current, { state });
        closed.push({ id, state });
      }
      return closed;
    };
    try {
      reaped.push(
        ...(await editDecisions(
          registry,
          group.map(({ key }) => key),
          closeAll,
        )),
      );
    } catch (error) {
      for (const { id } of group) warn(`${id} is left as it was: ${messageOf(error)}`);
    }
  }
  return reaped;
}

// Filing a decision: the id that it goes under, and the one decision that each escalation gets.
import { sha256 } from "@watchbill/shared/digest";
import { isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import type { ClosedState, Decision } from "@watchbill/shared/schemas/decision";
import { formatTimestamp } from "@watchbill/shared/time";
import type { StoredDecision } from "@watchbill/storage";
import { refile } from "./refiling.ts";
import { type Editor, editDecisions, isRealQueue, type Registry } from "./registry.ts";

export interface Filing {
  /** Local to the project. The stored id has the project in front. */
  id: string;
  project: string;
  text: string;
  escalationsDir: string;
  taskId?: string;
  escalationId?: string;
  sessionId?: string;
  severity?: string;
  options?: string[];
  recordSlug?: string;
}

export interface Filed extends StoredDecision {
  /** For the caller to show. */
  warnings: string[];
}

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

/** Whether the record found under the usual id is about something else, and must be left alone. */
type IsUnrelated = (stored: Decision) => boolean | Promise<boolean>;

/**
 * The decision about each escalation: the one on record under any id and in any state, or else a new one. It
 * never takes over the record of another queue, project or escalation. All share their locks and one sync.
 */
export async function recordQuestions(
  registry: Registry,
  questions: readonly Question[],
): Promise<PromiseSettledResult<Filed>[]> {
  if (questions.length === 0) return [];
  const { decisions, spell } = registry;
  const ids = questions.flatMap(({ key, escalationId }) => (key === undefined && escalationId) || []);
  const known = ids.length > 0 ? (await decisions.about(ids)).records : [];
  const plans = questions.map((question) => {
    const queue = spell.queue(question.escalationsDir);
    const linked = known.filter(
      ({ decision }) =>
        decision.escalation_id === question.escalationId && spell.queue(decision.escalations_dir) === queue,
    );
    const key = question.key ?? (linked.find(({ decision }) => decision.state === "open") ?? linked[0])?.key;
    return { ...question, key, id: localDecisionId(queue, question.escalationId ?? "") };
  });
  const keys = plans.map((plan) => plan.key ?? usualKey(registry, plan)).sort();
  const bareKeys = plans.map(({ id }) => decisions.keyOf(id));
  const recordAll = async (editor: Editor): Promise<PromiseSettledResult<Filed>[]> => {
    const results: PromiseSettledResult<Filed>[] = [];
    for (const plan of plans) results.push(...(await Promise.allSettled([record(registry, editor, plan)])));
    return results;
  };
  return editDecisions(registry, keys, recordAll, bareKeys);
}

async function record(registry: Registry, editor: Editor, question: Question & Filing): Promise<Filed> {
  const { key, closing } = question;
  const stored = key === undefined ? undefined : await editor.load(key);
  const filed =
    key !== undefined && stored
      ? { key, decision: stored, warnings: [] }
      : await fileNew(registry, editor, question);
  const { decision } = filed;
  await closing?.review?.(decision);
  if (closing === undefined || (decision.closing_evidence !== "" && !closing.replaces)) return filed;
  const changes = {
    state: decision.state === "open" || closing.replaces ? closing.state : decision.state,
    closing_evidence: closing.evidence,
    closed_at: formatTimestamp(registry.now()),
  };
  return { ...filed, decision: editor.change(filed.key, decision, changes) };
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

/** Files a decision under an id of the caller's, or files it again. A refusal or a fault throws. */
export async function writeDecision(
  registry: Registry,
  filing: Filing,
  isUnrelated?: IsUnrelated,
): Promise<Filed> {
  // A filing that will be refused must not leave a lock behind.
  freshDecision(filing, registry);
  const file = (editor: Editor): Promise<Filed> => fileDecision(registry, editor, filing, isUnrelated);
  return editDecisions(registry, [usualKey(registry, filing)], file, [registry.decisions.keyOf(filing.id)]);
}

/** If `isUnrelated` says so, the decision is filed under `queueScopedId` instead. */
async function fileDecision(
  registry: Registry,
  editor: Editor,
  filing: Filing,
  isUnrelated?: IsUnrelated,
): Promise<Filed> {
  const { decisions, spell } = registry;
  const incoming = freshDecision(filing, registry);
  const usual = await loadUnlessCorrupt(editor, decisions.keyOf(incoming.id));
  // An older tool filed under the bare id. A record of this project that is there is continued.
  const bare =
    usual.stored || usual.fault ? undefined : await loadUnlessCorrupt(editor, decisions.keyOf(filing.id));
  const isBare = bare?.stored?.id === filing.id && spell.project(bare.stored.project) === incoming.project;
  const { key, stored, fault } = isBare ? bare : usual;

  const warnings: string[] = [];
  if (fault) editor.setAside(key, (keptAs) => warnings.push(`${fault}; it is kept as ${keptAs}`));
  if (stored === undefined) return { key, decision: editor.change(key, incoming, incoming), warnings };
  if (await isUnrelated?.(stored)) {
    return fileDecision(registry, editor, {
      ...filing,
      id: queueScopedId(incoming.escalations_dir, filing.id),
    });
  }
  const { changes, warning } = refile(stored, isBare ? { ...incoming, id: filing.id } : incoming, spell);
  return { key, decision: editor.change(key, stored, changes), warnings: warning ? [warning] : [] };
}

function freshDecision(filing: Filing, { spell, now }: Registry): Decision {
  const project = spell.project(filing.project);
  const id = checkName("the decision id", qualifiedId(project, checkName("--id", filing.id)));
  const queue = spell.queue(filing.escalationsDir);
  if (!isRealQueue(queue)) {
    throw new WatchbillError(
      "no_queue",
      `--escalations-dir must name a folder, not ${JSON.stringify(queue)}`,
      {
        hint: "Without its queue, a decision could not be closed when its escalation is.",
      },
    );
  }
  return {
    id,
    project,
    text: filing.text,
    filed_at: formatTimestamp(now()),
    session_id: filing.sessionId ?? null,
    task_id: filing.taskId ?? null,
    escalation_id: filing.escalationId ?? null,
    options: filing.options ?? null,
    manual_boost: 0,
    state: "open",
    severity: filing.severity ?? "",
    escalations_dir: queue,
    closing_evidence: "",
    closed_at: "",
    record_slug: filing.recordSlug ?? "",
    audit_outcomes: [],
  };
}

/** `fault` says what is wrong with a corrupt one. A read that merely failed says nothing of the record, and throws. */
async function loadUnlessCorrupt(
  editor: Editor,
  key: string,
): Promise<{ key: string; stored?: Decision; fault?: string }> {
  try {
    return { key, stored: await editor.load(key) };
  } catch (error) {
    if (isBadData(error)) return { key, fault: messageOf(error) };
    throw error;
  }
}

function usualKey({ decisions, spell }: Registry, { id, project }: Filing): string {
  return decisions.keyOf(qualifiedId(spell.project(project), id));
}

/** The stored id for an id that is local to a project. `project` is already folded. */
export function qualifiedId(project: string, localId: string): string {
  return project === "" ? localId : `${project}-${localId}`;
}

/** Escalation ids repeat between queues, and no other queue can produce this. `queueDir` is a canonical path. */
export function queueScopedId(queueDir: string, id: string): string {
  return `q${sha256(queueDir, 10)}-${id}`;
}

/**
 * The usual local id of an escalation's decision: the escalation's id in `data/escalations`,
 * `recon-<id>` in the reconciliation queue, and `queueScopedId` anywhere else. Projects with the same
 * name can both arrive at it, so file through `recordQuestions`, which gives the second its own.
 */
export function localDecisionId(queueDir: string, escalationId: string): string {
  if (queueDir.endsWith("/data/escalations")) return escalationId;
  if (queueDir.endsWith("/data/reconciliation/escalations")) return `recon-${escalationId}`;
  return queueScopedId(queueDir, escalationId);
}

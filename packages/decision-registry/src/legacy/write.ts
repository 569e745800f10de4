import { isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { formatTimestamp } from "@watchbill/shared/time";
import { qualifiedId, queueScopedId } from "./ids.ts";
import { refile } from "./refiling.ts";
import { isRealQueue, openRegistry, type Registry } from "./registry.ts";
import {
  createRegistry,
  decisionPath,
  type Held,
  hasFile,
  readHeld,
  type StoredDecision,
  saveChanges,
  saveDecision,
  setAside,
  withDecisionLock,
} from "./store.ts";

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

/** Whether the record found under the usual id is about something else, and must be left alone. */
export type IsUnrelated = (stored: Decision) => boolean | Promise<boolean>;

/**
 * Files a decision, or files it again. A refusal or a fault throws. If `isUnrelated` says so, the
 * decision is filed under `queueScopedId` instead.
 */
export async function writeDecision(
  filing: Filing,
  now: number,
  registry: Registry = openRegistry(),
  isUnrelated?: IsUnrelated,
): Promise<Filed> {
  const incoming = freshDecision(filing, now, registry);
  createRegistry(registry.root);
  const filed = await withRecord(filing.id, incoming, registry, async (path, id) => {
    const { held, warnings } = readOrSetAside(path);
    const decision = { ...incoming, id };
    if (held === undefined) {
      saveDecision(path, decision);
      return { path, decision, warnings };
    }
    if (await isUnrelated?.(held.decision)) return undefined;
    const { changes, warning } = refile(held.decision, decision, registry.spell);
    return { path, decision: saveChanges(held, changes), warnings: warning ? [warning] : [] };
  });
  return (
    filed ??
    writeDecision({ ...filing, id: queueScopedId(incoming.escalations_dir, filing.id) }, now, registry)
  );
}

function freshDecision(filing: Filing, now: number, { spell }: Registry): Decision {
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
    filed_at: formatTimestamp(now),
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

/** Locks the record that a filing goes to. One that the project has under the bare id is continued. */
function withRecord<T>(
  bareId: string,
  { id, project }: Decision,
  { root, spell }: Registry,
  work: (path: string, id: string) => Promise<T>,
): Promise<T> {
  const path = decisionPath(id, root);
  const barePath = decisionPath(bareId, root);
  return withDecisionLock(path, () => {
    if (hasFile(path) || !hasFile(barePath)) return work(path, id);
    return withDecisionLock(barePath, () => {
      const bare = readUnlessCorrupt(barePath).held?.decision;
      return bare?.id === bareId && spell.project(bare.project) === project
        ? work(barePath, bareId)
        : work(path, id);
    });
  });
}

function readOrSetAside(path: string): { held?: Held; warnings: string[] } {
  const { held, fault } = readUnlessCorrupt(path);
  return { held, warnings: fault ? [`${fault}; it is kept as ${setAside(path)}`] : [] };
}

// A read that merely failed says nothing about the record, so that error passes.
function readUnlessCorrupt(path: string): { held?: Held; fault?: string } {
  try {
    return { held: readHeld(path) };
  } catch (error) {
    if (isBadData(error)) return { fault: messageOf(error) };
    throw error;
  }
}

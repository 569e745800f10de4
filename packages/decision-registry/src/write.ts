import { isBadData, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { formatTimestamp } from "@watchbill/shared/time";
import type { StoredDecision } from "@watchbill/storage";
import { type Editor, editDecisions } from "./edit.ts";
import { qualifiedId, queueScopedId } from "./ids.ts";
import { refile } from "./refiling.ts";
import { isRealQueue, type Registry } from "./registry.ts";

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

/** Files a decision, or files it again. A refusal or a fault throws. */
export async function writeDecision(
  registry: Registry,
  filing: Filing,
  isUnrelated?: IsUnrelated,
): Promise<Filed> {
  // A filing that will be refused must not leave a lock behind.
  freshDecision(filing, registry);
  const { key, bareKey } = keysOf(registry, filing);
  return editDecisions(registry, [key], (editor) => fileDecision(registry, editor, filing, isUnrelated), [
    bareKey,
  ]);
}

/** Where a filing usually goes, and where an older tool would have put it. */
export function keysOf(
  { decisions, spell }: Registry,
  { id, project }: Filing,
): { key: string; bareKey: string } {
  return { key: decisions.keyOf(qualifiedId(spell.project(project), id)), bareKey: decisions.keyOf(id) };
}

/** If `isUnrelated` says so, the decision is filed under `queueScopedId` instead. */
export async function fileDecision(
  registry: Registry,
  editor: Editor,
  filing: Filing,
  isUnrelated?: IsUnrelated,
): Promise<Filed> {
  const { key, incoming, stored, fault } = await findPlace(registry, editor, filing);
  const warnings: string[] = [];
  if (fault) editor.setAside(key, (keptAs) => warnings.push(`${fault}; it is kept as ${keptAs}`));
  if (stored === undefined) return { key, decision: editor.change(key, incoming, incoming), warnings };
  if (await isUnrelated?.(stored)) {
    return fileDecision(registry, editor, {
      ...filing,
      id: queueScopedId(incoming.escalations_dir, filing.id),
    });
  }
  const { changes, warning } = refile(stored, incoming, registry.spell);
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

interface Loaded {
  stored?: Decision;
  /** What is wrong with a corrupt one. */
  fault?: string;
}

/** The record that a filing goes to. One that the project has under the bare id is continued. */
async function findPlace(
  registry: Registry,
  editor: Editor,
  filing: Filing,
): Promise<Loaded & { key: string; incoming: Decision }> {
  const incoming = freshDecision(filing, registry);
  const { key, bareKey } = keysOf(registry, filing);
  const usual = await loadUnlessCorrupt(editor, key);
  const { stored } = usual.stored || usual.fault ? ({} as Loaded) : await loadUnlessCorrupt(editor, bareKey);
  return stored?.id === filing.id && registry.spell.project(stored.project) === incoming.project
    ? { key: bareKey, incoming: { ...incoming, id: filing.id }, stored }
    : { key, incoming, ...usual };
}

// A read that merely failed says nothing about the record, so that error passes.
async function loadUnlessCorrupt(editor: Editor, key: string): Promise<Loaded> {
  try {
    return { stored: await editor.load(key) };
  } catch (error) {
    if (isBadData(error)) return { fault: messageOf(error) };
    throw error;
  }
}

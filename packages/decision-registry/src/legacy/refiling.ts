// What a filing does to the record that already has its id.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { higherSeverity } from "@watchbill/shared/severity";
import { shellQuote } from "@watchbill/shared/text";
import { isRealQueue, type Spelling } from "./registry.ts";

export interface Refiling {
  changes: Partial<Decision>;
  warning?: string;
}

/** `incoming` is the record as it would be filed afresh. Throws if the filing must be refused. */
export function refile(stored: Decision, incoming: Decision, spell: Spelling): Refiling {
  if (stored.id !== incoming.id) {
    throw new WatchbillError("id_taken", `the file for ${incoming.id} holds another decision, ${stored.id}`, {
      hint: "File this one under a different --id.",
    });
  }
  const isOpen = stored.state === "open";
  if (spell.project(stored.project) !== incoming.project) {
    if (!isOpen) return { changes: incoming };
    throw new WatchbillError(
      "id_taken",
      `${stored.id} is open for project ${stored.project}, so it cannot be filed for ${incoming.project}`,
      { hint: "File this one under a different --id." },
    );
  }
  const queue = spell.queue(stored.escalations_dir);
  if (queue === incoming.escalations_dir) return restate(stored, incoming);
  return isOpen ? enrich(stored, queue, incoming) : replace(stored, incoming);
}

/** A queue's watcher owns the wording of its question, but not what a person did with it. */
function restate(stored: Decision, incoming: Decision): Refiling {
  const { project, text, session_id, task_id, escalation_id, severity, escalations_dir, record_slug } =
    incoming;
  const changes = {
    project,
    text,
    session_id,
    task_id,
    escalation_id,
    severity,
    escalations_dir,
    record_slug,
  };
  return {
    changes: { ...changes, ...(stored.options === null && { options: incoming.options }) },
    warning:
      stored.state === "open"
        ? undefined
        : `${stored.id} stays ${stored.state}. If it needs a person again: ${reopenCommand(incoming)}`,
  };
}

/** Ids repeat between queues, so this may be a new question, and a closed record must not hide it. */
function replace(stored: Decision, incoming: Decision): Refiling {
  const { audit_outcomes: _kept, ...changes } = incoming;
  const queue = stored.escalations_dir || "no stated queue";
  return { changes, warning: `${stored.id} was ${stored.state} for ${queue}; it is now a new open decision` };
}

/** A second filer adds what the first left out, and takes nothing away. */
function enrich(stored: Decision, queue: string, incoming: Decision): Refiling {
  const changes = {
    text: stored.text || incoming.text,
    task_id: stored.task_id || incoming.task_id,
    session_id: stored.session_id || incoming.session_id,
    record_slug: stored.record_slug || incoming.record_slug,
    severity: higherSeverity(stored.severity, incoming.severity),
  };
  const { escalation_id, escalations_dir } = incoming;
  if (isRealQueue(queue)) {
    return { changes, warning: `${stored.id} stays with the queue ${queue}, not ${escalations_dir}` };
  }
  // An escalation id means something only beside its queue, so the two move together or not at all.
  if (!stored.escalation_id || stored.escalation_id === escalation_id) {
    return { changes: { ...changes, escalation_id, escalations_dir } };
  }
  return {
    changes,
    warning: `${stored.id} names ${stored.escalation_id} in an unknown queue, so it was not pointed at ${escalations_dir}; see backfill-queue-stamps`,
  };
}

export function reopenCommand({ id, project, escalations_dir }: Decision): string {
  const flags = ["--id", id, "--project", project, "--escalations-dir", escalations_dir];
  return `decision-registry reopen-decision ${flags.map(shellQuote).join(" ")}`;
}

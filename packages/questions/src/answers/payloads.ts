// Calls for an agent to make with its own tools. Nothing here is run by us.
import { localDecisionId, qualifiedId, queueScopedId } from "@watchbill/decision-registry";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { firstCodePoints } from "@watchbill/shared/text";
import type { Project } from "../model.ts";
import type { Payload } from "./model.ts";
import { closeOf, closingState, evidenceOf, leavesOpen, resolutionOf, resolverOf } from "./rulings.ts";

const RULING_CAP = 600;

interface CloseOptions {
  /** The caller must choose an action, so a missing one is left null. */
  needsAction?: boolean;
  /** What comes after the resolve and before the registry. */
  between?: readonly Payload[];
}

/** Resolve, then close the decision. */
export function closePayloads(
  ruling: Ruling,
  projects: readonly Project[],
  { needsAction, between = [] }: CloseOptions = {},
): Payload[] {
  const { escalation_id } = ruling.subject;
  const resolve = { ...closeOf(ruling), ...(needsAction && { action: ruling.action }) };
  const commands = registryCommands(ruling, projects);
  return [
    ...(escalation_id === null ? [] : [{ tool: "resolve_issue", args: resolve }]),
    ...between,
    ...(commands.length === 0 ? [] : [{ tool: "cli:session_registry", args: commands }]),
  ];
}

function registryCommands(ruling: Ruling, projects: readonly Project[]): string[][] {
  const { decision_id, question, task_id, escalation_id, severity } = ruling.subject;
  const queue = ruling.subject.queue_dir ?? "";
  const project = ruling.subject.project;
  const command = (verb: string, flags: Record<string, string | null>): string[] => [
    "decision-registry",
    verb,
    ...Object.entries(flags).flatMap(([name, value]) => (value === null ? [] : [`--${name}`, value])),
  ];
  const closing = {
    state: closingState(ruling),
    evidence: evidenceOf(ruling),
    project,
    "escalations-dir": queue,
  };
  const close = (id: string): string[][] =>
    leavesOpen(ruling) ? [] : [command("close-decision", { id, ...closing })];
  if (decision_id !== null) return close(decision_id);

  const hasNamesake = projects.filter(({ name }) => name === project).length > 1;
  const id = (hasNamesake ? queueScopedId : localDecisionId)(queue, escalation_id ?? "");
  const write = command("write-decision", {
    id,
    project,
    text: question,
    "escalations-dir": queue,
    "task-id": task_id,
    "escalation-id": escalation_id,
    severity: severity || null,
  });
  return [write, ...close(qualifiedId(project, id))];
}

/** The ruling on its task, where it has one. */
export function taskPayloads(ruling: Ruling): Payload[] {
  const { task_id: id, project_root, escalation_id, decision_id } = ruling.subject;
  if (id === null || project_root === null || !/^\d+(\.\d+)*$/.test(id)) return [];
  const esc_id = escalation_id ?? decision_id;
  const x_ruling = {
    esc_id,
    action: ruling.action ?? "resume",
    text: capped(resolutionOf(ruling), ` … [truncated; full ruling on ${esc_id}]`),
    resolved_by: resolverOf(ruling),
    at: ruling.answered_at,
  };
  return [
    { tool: "update_task", args: { id, project_root, metadata_mode: "merge", metadata: { x_ruling } } },
  ];
}

function capped(text: string, suffix: string): string {
  if (firstCodePoints(text, RULING_CAP) === text) return text;
  return firstCodePoints(text, RULING_CAP - [...suffix].length) + suffix;
}

/** The conclusion and its reasons go in separately, as the first category keeps only conclusions. */
export function memoryPayloads(ruling: Ruling): Payload[] {
  const { question, project, escalation_id, decision_id, task_id } = ruling.subject;
  // The memory server takes a task only if its id is all digits, and the text names it.
  const entities = task_id !== null && /^\d+$/.test(task_id) ? [{ kind: "task", id: task_id }] : [];
  const name = `${escalation_id ?? decision_id}${entities.length > 0 ? ` (task ${task_id})` : ""}`;
  const conclusion = `The operator ruled on ${name} (${question}): ${resolutionOf(ruling)}`;
  const reasons = ruling.rationale === "" ? conclusion : `${conclusion}\n\nWhy: ${ruling.rationale}`;
  const memory = (content: string, category: string): Payload => ({
    tool: "add_memory",
    args: { content, category, project_id: project, agent_id: "sitting-preparer", entities },
  });
  return [memory(conclusion, "decisions_and_rationale"), memory(reasons, "observations_and_summaries")];
}

export interface Finding {
  text: string;
  title: string;
  projectRoot: string;
  taskId: string;
  /** Undefined if the task cannot be found. */
  taskStatus: string | undefined;
  escalationId: string;
}

/** Only a task that has not started will read an addition. Any other gets a follow-up. */
export function findingPayload({
  text,
  title,
  projectRoot,
  taskId,
  taskStatus,
  escalationId,
}: Finding): Payload {
  if (taskStatus === "pending") {
    return {
      tool: "update_task",
      args: { id: taskId, project_root: projectRoot, details: text, append: true },
    };
  }
  const metadata = { source: "sitting-preparer", spawned_from: taskId, escalation_id: escalationId };
  return {
    tool: "submit_task",
    args: { project_root: projectRoot, title, description: text, priority: "low", metadata },
  };
}

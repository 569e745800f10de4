// Calls for an agent to make with its own tools. Nothing here is run by us.
import { localDecisionId, qualifiedId, queueScopedId } from "@watchbill/decision-registry/legacy";
import { canonicalPath } from "@watchbill/shared/files";
import type { Ruling } from "@watchbill/shared/schemas/ledger";
import { firstCodePoints } from "@watchbill/shared/text";
import type { Sitting } from "../model.ts";
import type { Sources } from "../sources.ts";
import type { Payload } from "./model.ts";
import { closingState, leavesOpen } from "./rulings.ts";
import { evidenceOf, resolutionOf, resolverOf } from "./wording.ts";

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
  projects: Sitting["projects"],
  { needsAction, between = [] }: CloseOptions = {},
): Payload[] {
  const { escalation_id } = ruling.subject;
  const resolve = {
    escalation_id,
    resolution: resolutionOf(ruling),
    action: ruling.action ?? (needsAction ? null : "resume"),
    resolved_by: resolverOf(ruling),
    resolution_turns: ruling.turns,
  };
  const commands = registryCommands(ruling, projects);
  return [
    ...(escalation_id === null ? [] : [{ tool: "resolve_issue", args: resolve }]),
    ...between,
    ...(commands.length === 0 ? [] : [{ tool: "cli:session_registry", args: commands }]),
  ];
}

/** No other tool can both amend a reconciliation record and wake its watcher, so that falls to `apply`. */
export function applyPayload(number: number, { kind }: Ruling, sources: Sources): Payload {
  const closes = kind === "carve_out" ? ["--apply-closes"] : [];
  return {
    tool: "cli:prepare_sitting",
    args: [["prepare-sitting", "apply", `${number}`, ...closes, ...flagsOf(sources)]],
  };
}

/** The flags that make another call read the same sitting. */
function flagsOf(sources: Sources): string[] {
  const { projectRoot, decisionsRoot, sessionsRoot, handover, preparation, ledger } = sources;
  const flags = {
    "--ledger": ledger,
    "--project-root": projectRoot,
    "--decisions-root": decisionsRoot,
    "--sessions-root": sessionsRoot,
    "--handover": handover,
    "--preparation": preparation,
  };
  return Object.entries(flags).flatMap(([flag, paths = []]) =>
    [paths].flat().flatMap((path) => [flag, canonicalPath(path)]),
  );
}

function registryCommands(ruling: Ruling, projects: Sitting["projects"]): string[][] {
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
  const id = escalation_id ?? decision_id;
  const conclusion = `The operator ruled on ${id} (${question}): ${resolutionOf(ruling)}`;
  const reasons = ruling.rationale === "" ? conclusion : `${conclusion}\n\nWhy: ${ruling.rationale}`;
  const entities = task_id === null ? [] : [{ kind: "task", id: task_id }];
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

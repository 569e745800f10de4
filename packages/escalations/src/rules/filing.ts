import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { checkName } from "@watchbill/shared/limits";
import { isSeverity, SEVERITIES, severityRank } from "@watchbill/shared/severity";
import { formatTimestamp } from "@watchbill/shared/time";
import type { Draft } from "./record.ts";

/** The task of a question that names none. */
export const NO_TASK = "ask";

export interface Filing {
  task_id: string;
  agent_role: string;
  category: string;
  summary: string;
  severity: string;
  /** 0 by default, or 1. Level 2 is reached by severity, promotion or asking. */
  level?: number;
  detail?: string;
  suggested_action?: string;
  worktree?: string;
  workflow_state?: string;
  evidence?: JsonObject[];
  dedupe_fingerprint?: string;
  note_to_file?: boolean;
  terminal_state_is_the_bug?: boolean;
}

export function checkSeverity(severity: string): void {
  if (isSeverity(severity)) return;
  throw new UsageError(`invalid severity ${JSON.stringify(severity)}: expected ${SEVERITIES.join(", ")}`);
}

export function checkCategory(category: string): void {
  if (/^\w[\w.-]*$/.test(checkName("the category", category))) return;
  throw new UsageError(`invalid category ${JSON.stringify(category)}: expected a slug such as task_failure`);
}

/** Whether a role may reach a person without being promoted. */
export function mayPage(role: string): boolean {
  return role.startsWith("harness-") || role.startsWith("orchestrator-");
}

export function isPaging(severity: string): boolean {
  return severityRank(severity) >= severityRank("critical");
}

/** The record that a filing asks for. */
export function draftFiling({ terminal_state_is_the_bug: _, ...filing }: Filing, now: number): Draft {
  const { severity, level = 0, agent_role, summary } = filing;
  checkSeverity(severity);
  checkCategory(filing.category);
  checkName("the agent role", agent_role);
  if (level !== 0 && level !== 1) throw new UsageError(`invalid level ${level}: expected 0 or 1`);
  const draft = { ...filing, level, timestamp: formatTimestamp(now) };
  if (filing.note_to_file) {
    if (severity === "info") return bornResolved(draft, "note-to-file", agent_role, "Filed as a note.");
    throw new WatchbillError("note_to_file_requires_info", `a note to file must be info, not ${severity}`);
  }
  if (!isPaging(severity)) return draft;
  if (mayPage(agent_role)) return { ...draft, level: 2 };
  return { ...draft, severity: "blocking", summary: `${summary} [downgraded:${severity}]` };
}

/** Whether a filing is pointless once its task is done or cancelled. */
export function needsLiveTask(filing: Filing): boolean {
  return (
    !filing.note_to_file && !filing.terminal_state_is_the_bug && filing.category !== "review_suggestions"
  );
}

export function resolvedAsMoot(draft: Draft, taskStatus: string): Draft {
  const resolution = `Resolved on filing: task ${draft.task_id} is already ${taskStatus}.`;
  return bornResolved(draft, "benign", "escalation-mcp-pre-submit-check", resolution);
}

function bornResolved(
  draft: Draft,
  resolution_class: string,
  resolved_by: string,
  resolution: string,
): Draft {
  return {
    ...draft,
    status: "resolved",
    resolved_at: draft.timestamp,
    resolution_class,
    resolved_by,
    resolution,
  };
}

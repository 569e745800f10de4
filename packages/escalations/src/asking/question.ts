// The record that a question becomes, and when two calls are the same ask.
import { sha256 } from "@watchbill/shared/digest";
import { UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { formatTimestamp } from "@watchbill/shared/time";
import { checkSeverity, NO_TASK } from "../rules/filing.ts";
import { checkKey } from "../store/counter.ts";
import type { Draft } from "../store/create.ts";

export interface Question {
  /** The top of the asker's worktree, as `findWorktree` gives it. */
  worktree: string;
  question: string;
  options?: readonly string[];
  detail?: string;
  taskId?: string;
  /** Default `blocking`. */
  severity?: string;
  /** Names the ask in place of its text, and keeps its answer for later calls. */
  key?: string;
}

/** The record that puts a question to a person. */
export function draftQuestion(asked: Question, now: number): Draft {
  const { worktree, options = [], detail = "", taskId = NO_TASK, severity = "blocking" } = asked;
  const summary = tidy(asked.question);
  if (summary === "") throw new UsageError("the question is empty");
  if (options.some((option) => tidy(option) === "")) throw new UsageError("an option is empty");
  checkSeverity(severity);
  return {
    task_id: checkKey(taskId),
    agent_role: "agent",
    category: "question",
    level: 2,
    severity,
    summary,
    detail: detail.replaceAll("\r\n", "\n").trimEnd(),
    options: options.map(tidy),
    worktree,
    timestamp: formatTimestamp(now),
  };
}

function tidy(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}

/** Equal for two asks of one worktree exactly when they are the same. It is stored, so it must not change. */
export function fingerprintOf({ task_id, summary, detail, options }: Draft, key?: string): string {
  const identity = key === undefined ? [task_id, summary, detail, options] : [checkName("the key", key)];
  return sha256(JSON.stringify(identity));
}

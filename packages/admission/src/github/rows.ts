// GitHub has no status or priority of its own, so labels stand for them.

import type { Issue as GitHubIssue } from "@watchbill/github/shapes";
import { WatchbillError } from "@watchbill/shared/errors";
import type { Issue } from "../issue.ts";
import { keyFor } from "./keys.ts";

/** The statuses in which a handed-over issue needs no slot. */
export const STOPPED: readonly string[] = ["icebox", "backlog", "triage"];

/** `status:todo` and `Status: Todo` are both `todo`. */
export function statusIn(label: string): string | undefined {
  return /^status:\s*(\S.*)$/i.exec(label.trim())?.[1]?.toLowerCase();
}

/** `priority:1` and `priority: P1` are both 1. */
export function priorityIn(label: string): number | undefined {
  const digit = /^priority:\s*p?([0-3])$/i.exec(label.trim())?.[1];
  return digit === undefined ? undefined : Number(digit);
}

/** Of several statuses, one that stops work wins, and `todo` loses to any other. */
export function statusOf(isOpen: boolean, labels: readonly string[]): string {
  if (!isOpen) return "done";
  const statuses = labels.flatMap((label) => statusIn(label) ?? []);
  const stopped = STOPPED.find((status) => statuses.includes(status));
  return stopped ?? statuses.find((status) => status !== "todo") ?? statuses[0] ?? "unset";
}

export function rowOf(repo: string, issue: GitHubIssue): Issue {
  const priorities = issue.labels.flatMap((label) => priorityIn(label) ?? []);
  return {
    key: keyFor(repo, issue.number),
    title: issue.title,
    status: statusOf(issue.state === "open", issue.labels),
    priority: priorities.length > 0 ? Math.min(...priorities) : null,
    labels: issue.labels,
    assignees: issue.assignees,
    parent: issue.parent_issue_url ? keyAt(issue.parent_issue_url) : undefined,
    children: issue.sub_issues_summary?.total ?? 0,
  };
}

/** The address itself is never requested, so that no reply can send gh to another host. */
function keyAt(url: string): string {
  const [, repo, number] = /\/repos\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)$/.exec(url) ?? [];
  if (repo && number) return keyFor(repo, number);
  throw new WatchbillError("invalid_data", `GitHub named a parent that is not an issue: ${url}`);
}

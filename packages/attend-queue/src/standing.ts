// Where an open item stands: asking a question, waiting for triage, or neither.
import { type Comment, hasName, type Issue, isInsider, sameName } from "@watchbill/github/shapes";
import type { Thread } from "./item.ts";
import { isNeedsInfoLabel, isTriageLabel } from "./labels.ts";
import { currentEscalation, type Escalation, isBookkeeping, isTriageNote } from "./markers.ts";
import type { Policy } from "./policy.ts";
import { hasSentinel, TELEMETRY_TITLE } from "./sentinel.ts";
import { LANE_NAME } from "./vocabulary.ts";

export type Bucket = "unlabelled" | "needs-triage" | "reporter-replied";

export function isTelemetryIssue({ issue, comments }: Thread, pinned: readonly number[]): boolean {
  return (
    pinned.includes(issue.number) ||
    (issue.title.startsWith(TELEMETRY_TITLE) && LANE_NAME.test(issue.title.slice(TELEMETRY_TITLE.length))) ||
    comments.some((comment) => isInsider(comment) && hasSentinel(comment.body))
  );
}

/** The question that the item is asking. The human label without one means that it is parked. */
export function openEscalation({ issue, comments }: Thread, policy: Policy): Escalation | undefined {
  return hasName(issue.labels, policy.roles.human) ? currentEscalation(comments, policy.trusted) : undefined;
}

/** Whether the labels say that triage has not finished with the item. */
export function isUntriaged({ labels }: Issue, policy: Policy): boolean {
  if (hasName(labels, policy.containerLabel)) return false;
  return labels.length === 0 || labels.some((label) => isTriageLabel(label) || isNeedsInfoLabel(label));
}

export function intakeBucket(thread: Thread, policy: Policy): Bucket | undefined {
  const { issue, comments } = thread;
  if (!isUntriaged(issue, policy)) return undefined;
  if (issue.issue_dependencies_summary?.total_blocked_by && comments.some(isTriageNote)) return undefined;
  if (issue.labels.length === 0) return "unlabelled";
  if (issue.labels.some(isTriageLabel)) return "needs-triage";
  return reporterReply(thread) && "reporter-replied";
}

/** The reporter's newest comment since the last triage note. */
export function reporterReply({ issue, comments }: Thread): Comment | undefined {
  return comments
    .slice(comments.findLastIndex(isTriageNote) + 1)
    .findLast(
      (comment) => comment.user && sameName(issue.user?.login, comment.user.login) && !isBookkeeping(comment),
    );
}

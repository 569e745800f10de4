// The page of a skill that says how to judge each kind of item. Names start from the skills folder.
import { isCandidate } from "@watchbill/queue-audit/orphans";
import type { Escalation } from "@watchbill/shared/schemas/escalation";

export const PLAYBOOKS = {
  answer: "escalation-watcher/answers.md",
  brief: "escalation-watcher/sitting.md",
  category: "escalation-watcher/categories.md",
  failure: "escalation-watcher/failures.md",
  finding: "escalation-watcher/health.md",
  haltedMerges: "escalation-watcher/halted-merges.md",
  pin: "escalation-watcher/pins.md",
  question: "escalation-watcher/question.md",
  ruledElsewhere: "escalation-watcher/ruled-elsewhere.md",
  session: "escalation-watcher/session.md",
  reconciliation: "recon-watcher/closing.md",
  ruling: "recon-watcher/rulings.md",
  stalledTask: "recon-watcher/parking.md",
} as const;

const BY_CATEGORY: readonly [RegExp, string][] = [
  [/^(task_failure|review_issues|integration_skew)$/, PLAYBOOKS.failure],
  [/^(wip_conflict|unmerged_state|stash_failed)$/, PLAYBOOKS.haltedMerges],
  [
    /^(scope_violation|dependency_discovered|design_concern|cleanup_needed|review_suggestions)$/,
    PLAYBOOKS.category,
  ],
  [/^(risk_identified|infra_issue|recon_.*)$/, PLAYBOOKS.category],
];

export interface Circumstances {
  isReconciliation: boolean;
  isPinned: boolean;
  hasRuledMembers: boolean;
  /** An agent put it to a person, whatever category it chose. */
  isAsk: boolean;
}

export function playbookFor(
  record: Escalation,
  { isReconciliation, isPinned, hasRuledMembers, isAsk }: Circumstances,
): string {
  if (isPinned) return PLAYBOOKS.pin;
  if (isReconciliation) return isCandidate(record) ? PLAYBOOKS.stalledTask : PLAYBOOKS.reconciliation;
  if (hasRuledMembers) return PLAYBOOKS.ruledElsewhere;
  if (isAsk) return PLAYBOOKS.question;
  if (record.task_id === "__stale_l0_strand_sweep__") return PLAYBOOKS.category;
  return BY_CATEGORY.find(([pattern]) => pattern.test(record.category))?.[1] ?? PLAYBOOKS.question;
}

import type { VerbDetails } from "@watchbill/shared/cli";

const DECISION = {
  output: [
    "`id`, `verb`, `dry_run`, `steps` (empty if all was done before), `flipped`, `floor`, `closed`, `labels`, `added`, `removed`, `comment` and `comment_url`.",
  ],
};

const LEASE = {
  output: [
    "`schema_version`, `id`, `holder`, `acquired_at`, `renewed_at`, `ttl_hours`, `lease_comment_id` and `session_id`.",
  ],
};

export const details: Record<string, VerbDetails> = {
  "": {
    notes: [
      "Refusals: `class_required`, `reason_required`, `wrong_verb`, `not_escalated`, `already_triaged`, `question_changed`, `changed_since`, `label_missing`, `closed`, `not_a_work_item` and `edit_not_applied`.",
      "A repeat never undoes what came after it. To decide an issue again, use other text.",
    ],
    exits: {
      3: "a bad or missing binding, no repository, or no `gh`",
      4: "not logged in, or no access",
      5: "not found",
      6: "not a GitHub tracker",
      7: "held by someone else, or the lease is lost",
      8: "the network, or a rate limit, with `retry_at`",
    },
  },
  view: {
    output: [
      "`repo`, `counts`, `rows`, `parked` (for a person, with no question), `ignored_markers` (from untrusted logins) and `mislabelled`.",
      "A row has `id`, `number`, `title`, `kind` (`ratify`, `escalated` or `intake`), `question`, `url`, `created_at`, `labels`, `work_class`, `floor`, `assignees` and `claimed_by`.",
      "A question adds `asked_by`, `asked_at`, `question_url`, `lane`, and any `proposed_class`, `also_asked` (earlier open questions) or `decided`.",
      "Intake adds `excerpt` and `bucket`: `unlabelled`, `needs-triage`, `reporter-replied`, or `blocker-abandoned`, with `report_only` and `blockers`.",
    ],
    notes: [
      "It also trusts `merge.agent-identity` in `docs/conventions/pr-pipeline.yaml`. Telemetry issues are never rows.",
    ],
  },
  answer: DECISION,
  ratify: DECISION,
  decline: DECISION,
  triage: DECISION,
  escalate: { notes: ["A repeat posts nothing until a decision has been recorded."] },
  claim: {
    ...LEASE,
    notes: [
      "The earliest live lease wins. Another assignee or a live lease, even your own, is a conflict.",
      "A term is above zero and at most 168 hours. Only the leases of collaborators and apps count.",
    ],
  },
  "renew-lease": LEASE,
  release: {
    output: [
      "`schema_version`, `id`, `lease_comment_id`, `released` and `reason`. It exits 0 even if `released` is false.",
    ],
  },
  reclaim: {
    output: [
      "`schema_version`, `id`, `reclaimed` and `reason`. With `--all`, `{schema_version, repo, results}`.",
    ],
    notes: ["A later comment, or a mention from an open pull request, renews the lease instead."],
  },
  telemetry: {
    notes: [
      "The lane's issue is its `telemetry.issue` in `.work/lanes/lanes.json` or `.work/lanes.json`, else the one titled `Lane telemetry: <lane>`.",
    ],
    exits: {
      3: "a bad lane",
      4: "a bad instance",
      5: "an instance of over 32 characters",
      6: "a bad repository",
      7: "a bad issue",
      8: "no `gh`",
      9: "the status is empty, or starts with `@`",
      10: "a wrong sentinel, or a status under 16 bytes",
      11: "listing the comments failed",
      12: "creating one failed",
      13: "editing it failed",
      14: "reading it back failed",
    },
  },
};

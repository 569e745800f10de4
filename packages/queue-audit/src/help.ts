import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  forgotten: {
    output: [
      "`queues`, `pushed` (a count) and `forgotten`, whose items have `queue_dir`, `queue_kind`, `project`, `id`, `severity`, `summary`, `age_seconds`, `pin` and `reasons`: `excluded`, `overdue`, `unwatched` or `unreadable`.",
    ],
    notes: ["On an orchestrator's queue only level 2 counts. Pins are listed, and never pushed."],
    exits: { 0: "done, with or without findings", 1: "the push failed; the next run tries again" },
  },
  "member-chain": {
    output: [
      "`== <queue>: N pending L2s with members, M with terminal members`; a line for each cluster, with any `[PIN]`; `member <id> status=<status> [RULED] <resolution>`; then `== total:` and `== REPORT-ONLY:`.",
      "`[DEDUP-MARKER]` replaces `[RULED]` where the resolution says `survivor, stays open`. With `--json`, `resolved_by` shows which record holds the ruling.",
    ],
    exits: { 2: "bad usage, or none of the folders exists" },
  },
  orphans: {
    output: [
      "`dry_run`, `queue_dir`, `scanned`, `reaped`, `reapable_ids`, `pinned_ids`, `failed_ids`, and counts by the state of the task: `terminal` and `missing`, which `--apply` closes; `live`, `ambiguous`, `unresolvable` and `errors`.",
    ],
    notes: [
      "It reads pending level-1 records of category `reconciliation_stale_gate_backlog` or `reconciliation_stale_human_operator`, and closes with the class `moot-terminal-subject`.",
      "A record's project is its `project_id`, else the first `project_id:` line of its detail.",
    ],
    exits: {
      1: "no such queue, or `--apply` on an orchestrator's",
      3: "there were `errors`, or a close failed; the rest were reaped",
      4: "something was `unresolvable`; the rest were reaped",
    },
  },
  "shadow-rulings": {
    output: [
      "Counts of the records with an `x_shadow_ruling:` line: `unresolved_lifetime`, `rejected_stamps`, `gated_stamps` and `self_resolved`; then by class `non_human_resolver`, `not_comparable`, `agreed` and `diverged`.",
      "A class `meets_threshold` at 95% agreement, over at least 10 comparable rulings.",
    ],
    notes: [
      "The window applies to `resolved_at`. A person's ruling is one by `interactive` or `escalation-watcher`.",
    ],
    exits: { 2: "bad usage, a missing folder or an inverted window" },
  },
  invariants: {
    output: [
      "`served_at <time>`, then `FINDING <kind> <project> (<root>) …`, where the kind is `blind`, `terminal`, `chain-overdue`, `chain-broken` or `absent`. A `paused` line is a finding if it has `pinned_by=[]`; `None` is unknown.",
      "With `--json`: `served_at`, `lines` and `findings`.",
    ],
    exits: { 0: "done, with or without findings", 1: "`GAUGE UNREADABLE: <cause>`" },
  },
  "tasks-db": {
    output: [
      "`status`, `database`, `integrity`, `count`, `previous_count`, `previous_read_at` and `missing`.",
      "Failures: `corrupt`, `absent`, `is_a_directory`, `empty_stub`, `no_tables`, `not_a_database`, `unreadable` and `bad_reading`.",
    ],
    exits: { 1: "failed, or `status` is `tasks_lost`, on every run until `--accept`" },
  },
};

import type { VerbDetails } from "@watchbill/shared/cli";

const WAIT_EXITS = {
  0: "answered, which may well be a no",
  1: "dismissed, withdrawn, taken by the watcher, marked done, or failed",
  124: "no answer yet; the question stays open",
};

export const details: Record<string, VerbDetails> = {
  ask: {
    output: [
      "The reply, as for `wait`, with `joined`: an earlier call filed the question.",
      "Without `--wait`, `escalation-queue` prints `{id, status, level, joined}`. With it, the id goes to stderr at once.",
    ],
    notes: [
      "It files at level 2, with the category `question`, the role `agent`, and by default the task `ask`.",
      "A repeat can raise the severity. A key that comes back with another question fails with `key_reused`.",
    ],
    exits: { ...WAIT_EXITS, 0: "filed, or answered, which may well be a no" },
  },
  wait: {
    output: [
      "`id`, `status` (`pending`, `resolved` or `dismissed`), `question` (the wording that was answered), `resolution`, `choices` (each `{label, text}`), `note` and `timed_out`.",
      "`added_detail` and `shown_options`, if others added to what you wrote, or the person had other options.",
      "`notice`, if someone else asked, a program ruled, the watcher took the answer, it was marked done, or you have had it before.",
      "`escalation-queue` prints the closed record, with those keys added.",
      "After a timeout, `{error, code, id, status, timed_out}`.",
    ],
    notes: [
      "Ids repeat between projects. Your own question comes first; where that does not settle it, the code is `ambiguous_id`.",
      "A member of a closed cluster gets the cluster's answer, even if the close was cut short.",
    ],
    exits: WAIT_EXITS,
  },
  withdraw: {
    output: [
      "`{id, status, withdrawn}`. It refuses with `not_asker`, `already_closed` or `declared_pin_refused`.",
    ],
  },
  answers: {
    output: ["A list of closed records, oldest question first."],
    notes: ["An answer is collected only once it has been printed, so after a kill it may come twice."],
  },
  "start-hook": {
    notes: [
      "It shows whole answers while they fit the client's 10,000 characters, and leaves the rest uncollected.",
      "A new session is told only that an earlier one in its worktree left answers. Subagents get nothing.",
    ],
  },
  file: {
    output: [
      "`id`, `level` and `status`: `queued`; `dedup_skipped`, with `parent_id` and `child_id`; `resolved` or `dismissed`; or `accepted_unpersisted`.",
    ],
    notes: [
      "`critical` and `urgent` go to level 2, but only from a role that starts `orchestrator-` or `harness-`. Otherwise they become `blocking`, and the summary gains ` [downgraded:<severity>]`.",
      "An `infra_issue` below `critical` folds into a pending one of the last ten minutes with the same level and first three words.",
      "If `tasks.db` has the task as done or cancelled, the record is filed resolved, unless its category is `review_suggestions`.",
      "JSON evidence has `observation`, `measured_at` and `ref`.",
    ],
    exits: { 1: "failed, or `accepted_unpersisted`: it could not be read back, so file it again" },
  },
  list: {
    output: ["A list of records. `--compact` keeps the short fields, with `members` renamed `member_ids`."],
  },
  resolve: {
    output: [
      "The record, with `applied` (false if an earlier ruling stands), `related_pending` (records on the same task or member), `granted_files_delivery` (`recorded` or null), and `late_resolution_captured` (a sweep had dismissed it, so your text is among the last 8 `late_resolutions`).",
      "Refusals: `invalid_resolution_class`, `recut_requires_restart`, `not_found`, `illegal_transition`, `park_on_info`, `unreadable_member`, `declared_pin_refused` (with `declared_pins`), `already_closed` and `already_parked`.",
      "From an orchestrator's queue: `server_unreachable`, `wrong_server` and `server_too_old`, when nothing was sent, and `server_failed`, when it is safe to send again.",
    ],
    notes: [
      "Every pending member gets the same ruling, signed `l2-cascade:<id>`. If that is cut short, run it again. Repeating a ruling exits 0.",
      "The classes are `benign`, `actionable`, `moot-terminal-subject`, `stale-strand`, `addressed`, `observation-consumed`, `converted`, `status-info` and `note-to-file`.",
      "An orchestrator's server is at `http://<escalation.host>:<escalation.port>/mcp`.",
    ],
  },
  stamp: {
    output: [
      "The record, with `triaged_at` set. It refuses with `not_found` or `not_pending`, as `amend` and `pin` do.",
    ],
  },
  amend: {
    output: [
      "The record, with `amendment_recorded`, which is false for a repeat. Giving nothing is `empty_amendment`.",
    ],
    notes: [
      "The newest 20 are kept. A detail is cut at 1,200 characters, other texts at 300, and options at 6.",
    ],
  },
  pin: {
    output: ["The record. It refuses with `empty_declared_by` or `already_declared`."],
    notes: ["Nothing removes a pin. A root cause that starts `veto-pin-do-not-close:` is one too."],
  },
  promote: {
    output: [
      "`id`, `members`, `severity`, and `status`: `created`, or `updated` if it joined a cluster.",
      "Refusals: `info_only_cluster` (give a `--severity`) and `sentinel_task_id_required` (the members all come from `orchestrator-recovery-veto-streak` or `orchestrator-offline-lane`, so use one of `required_task_ids`).",
    ],
    notes: [
      "A runaway cluster is reported as an `info` record, under the task `l2-root-cause-overfold` or `l2-amendment-truncation`.",
    ],
  },
  prune: {
    notes: [
      "It keeps uncollected answers, members of pending clusters and the history, and never frees an id.",
      "While an open record is unreadable it deletes nothing, since that one may be a cluster.",
    ],
  },
  where: {
    output: [
      "Lines of `queue_dir=`, `kind=`, `project=`, `project_root=`, `orchestrator=`, `watcher_lease=`, `loop_lease=` and `loop_exclude_file=`.",
    ],
    notes: [
      "The watcher's lease is `watcher-<project>` with an orchestrator or a `tasks.db`, `recon-watcher-<project>` for a reconciliation queue, and otherwise `watcher-<project>-<hash>`.",
    ],
  },
  mcp: {
    output: ["With `--http`, its URL on stderr."],
    notes: [
      "HTTP gives 403 for a foreign `Host` or `Origin`, and without a token for another local user; 401 for a wrong `Authorization: Bearer` token; 413 over 8 MiB; and 404 or 405 for anything but a POST to `/mcp`. There is no TLS.",
      "A malformed `X-Escalation-Levels` gives `bad_capability_header`. A ruling is passed on only once, or it gives `forwarding_loop`.",
    ],
  },
};

import type { VerbDetails } from "@watchbill/shared/cli";

const NEVER_FAILS = { 0: "always, so that a watch loop goes on; stderr says what failed" };

export const details: Record<string, VerbDetails> = {
  park: {
    output: [
      "`{decision_id, escalation_id, queue_dir, exclude_files, stamped}`.",
      "Refusals: `not_found`, `not_pending`, and `decision_closed`: a person has answered, so act on that, or reopen it.",
    ],
    notes: [
      "Nothing is hidden from the watcher until the decision has been read back. A repeat finishes an interrupted run.",
    ],
  },
  "list-decisions": {
    output: ["A list of decisions, each with a `score`, which is null once it is closed."],
  },
  "write-decision": {
    output: ["`<project>-<id>`."],
    notes: [
      "From the same queue, a repeat replaces the text, severity and ids, and keeps the state. An omitted flag clears its field.",
      "From another queue, it fills an open decision's empty fields, and replaces a closed one. Another project's open decision is refused.",
      "A corrupt file is renamed `<file>.corrupt-<n>`. A decision without `--escalation-id` is never reaped.",
    ],
    exits: NEVER_FAILS,
  },
  "reap-decisions": {
    output: ["`<id> answered` for each that was resolved, and `<id> dropped` for each that was dismissed."],
    notes: ["One whose queue is `<unknown>`, or whose escalation is missing, stays open for a person."],
    exits: NEVER_FAILS,
  },
  "close-decision": {
    output: ["The id."],
    notes: [
      "It never overwrites evidence or changes a closed state. The agent is not told: use `watchbill answer` for that.",
    ],
  },
  "reopen-decision": {
    output: ["The id."],
    notes: ["If its escalation is closed, the next reap closes it again."],
  },
  "migrate-decision-projects": { output: ["`<id> <old> -> <new>` for each."], exits: NEVER_FAILS },
  "backfill-queue-stamps": {
    output: [
      "A row for each, with the reason for its queue (`unique-hit`, `tiebreak-recon`, `tiebreak-orch`) or for `<unknown>` (`no-escalation-id`, `no-holders`, `ambiguous-uncorroborated`).",
    ],
    notes: [
      "A tie goes to `--recon-queue` if it has no session id, and to `--orch-queue` if that starts `watcher-`.",
    ],
    exits: {
      1: "a write failed",
      2: "`--verify` found some",
      3: "no `--queue`",
      4: "bad usage",
      5: "`--apply` with a queue that cannot be read",
    },
  },
};

import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  "": {
    output: ["One line of JSON."],
    exits: { 75: "someone else is the watcher, or you have not run `start`" },
  },
  start: {
    output: [
      "`lease`, `token`, `project`, `queue_dir`, `kind`, `orchestrator`, `brief_due`, and `handover`: what has changed since the last watcher's, or null.",
    ],
  },
  next: {
    output: [
      "`items`: a due brief, up to five findings, and one record or answer. `more` counts the rest, and `posture` is `attended` or `away`.",
      "Each has a `playbook`, which is a page of the skills, and a `kind`: `record` (new or `changed`), `answer` (its asker has ended), `finding` or `brief`. A detail is cut at 4,000 characters.",
    ],
    notes: [
      "An item comes back until it is prepared, done or spawned. Clients' own prompts are never offered.",
      "Meanwhile it renews the lease, closes finished decisions, reaps orphans, checks `tasks.db` and keeps the digest.",
      "What could not be stored is held back, from a minute up to six hours, and counted in `backing_off`. If nothing can be, the items come with `cannot_store`.",
    ],
  },
  stop: {
    output: ["The handover's `path`, counts of `open`, `rulings`, `notes` and `reaped`, and `released`."],
  },
  prepare: {
    output: ["`id`, `prepared` and `decision_id`."],
    notes: ["It also parks the record. With `--evidence` alone, the question stays as it was asked."],
  },
  done: { notes: ["It refuses a record that has changed since `next` offered it."] },
  spawn: {
    notes: [
      "It starts `claude`, or `codex` for a Codex watcher, in tmux. It is refused while the person is away.",
      "Your own command gets `WATCHBILL_PROMPT`, `WATCHBILL_TITLE`, `WATCHBILL_ID`, `WATCHBILL_TASK` and `WATCHBILL_QUEUE`. Its session cannot be seen to end, so it owns the record for four hours.",
    ],
  },
};

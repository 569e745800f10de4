import type { VerbDetails } from "@watchbill/shared/cli";

const LEDGER_EXIT = { 2: "bad usage, or a corrupt or missing ledger" };

const ANSWER_EXITS = {
  1: "an answer was refused, came too late or could not be written",
  ...LEDGER_EXIT,
  3: "an answer was asked back: read the questions again, then answer",
};

export const details: Record<string, VerbDetails> = {
  brief: {
    output: [
      "In a pipe, Markdown: `## Decisions needed`, with `### N. <id> (<summary>)` or `### N. decision <id>` for each; `## Standing / no action`; `## Answered, not yet done`, if any; `## Done`; `## Shortfalls`; and `queues scanned:`.",
      "Where they apply, also `docket page recommended: <reason>`, `## Closes`, `## Recommended closes (recommend-only)` and `## Carve-out not met (report-only)`.",
      "With `--json`: `generated_at`, `queues_scanned`, `shortfalls`, `live`, `standing`, `closeable`, `report_only`, `answered_not_done`, `done`, `awaiting_close` and `docket_recommended`.",
      "An open row has `number`, `key`, `escalation_id`, `decision_id`, `project`, `task_id`, `queue_dir`, `prepared`, `severity`, `question`, `reworded`, `detail`, `options`, `multi`, `asker`, `asker_recommends`, `prompt`, `same_as`, `earlier`, `amendments`, `members` and `probes`.",
      "A standing row adds `source`, `standing` and `release` (`{observed, released, measured_at}`). A close adds `gates`, `missed_gates`, `demoted_by` and `payloads`.",
      "A done row has `number`, `key`, `escalation_id`, `decision_id` and `done_at`. An `answered_not_done` row has `question`, `resolution`, `answered_at` and `asker`.",
      "With `--docket-json`, rows of `item`, `esc_id`, `issue`, `options`, `recommendation`, `decision` and `note`.",
    ],
    notes: [
      "New items are numbered by severity, then oldest first. An unprepared item shows 700 characters of its detail, and in a fleet says `_awaiting preparation_`.",
      "A store that cannot be read is a shortfall, and so for a week is a question that was deleted. The exit code is still 0.",
    ],
    exits: LEDGER_EXIT,
  },
  answer: {
    output: [
      "`results`, each with `number`, `id`, `question`, `status`, `code`, `message`, `twins` (open records on the same task), `notices` and `payloads`. The first problem is also in `error` and `code`.",
      "`status` is `applied`, `already_applied`, `ask_back`, `closed_elsewhere`, `refused`, or `failed`, after which the same command finishes the job.",
    ],
    notes: [
      "It is checked against what was listed in this session or shell. If nothing was, it is checked against every wording that was shown under that number.",
      "The action is the answer's, else the option's, else `--action`, else `resume` where there is no orchestrator.",
      "An answer that went to an orchestrator, a reconciliation watcher or a client's prompt cannot be changed.",
    ],
    exits: ANSWER_EXITS,
  },
  apply: {
    output: ["As for `answer`."],
    notes: [
      "It marks the triage note, resolves the record as `interactive`, and closes its decision. An answer to a question that has since been reworded is dropped.",
      "A reconciliation record gets the answer in amendments of 1,200 characters, up to 12,000 in all.",
    ],
    exits: ANSWER_EXITS,
  },
  "resolve-answers": {
    output: [
      "A table headed `| # | record | option | text | note | answered at |`, or `No answer resolved.`; any `ASK BACK:` lines; then `item N resolution_turns=K`. With `--json`, each row has its payloads.",
    ],
    exits: ANSWER_EXITS,
  },
  record: {
    notes: [
      "One invalid preparation refuses them all. Each replaces the stored one, unless its `prepared_at` is earlier.",
    ],
    exits: { 2: "bad usage, or a refused preparation" },
  },
  summary: {
    output: [
      "`started_at`, `items_presented`, `items_answered`, `first_answered_at`, `last_answered_at` and `answer_rounds`.",
    ],
    exits: LEDGER_EXIT,
  },
  "route-finding": {
    output: [
      "An `update_task` payload for a pending task. Any other would never read it, so it gets a `submit_task` payload.",
    ],
  },
  sit: {
    output: [
      "In a pipe, `{answered, skipped, waiting, interrupted, results}`. The questions are drawn on stderr.",
    ],
    exits: { 0: "done, or ended by Ctrl-C", 2: "bad usage, or no terminal" },
  },
  docket: {
    output: [
      "The address, or with `--json` `{url, local_url}`. Then a line of JSON for each answer that has payloads.",
    ],
    notes: [
      "An answer may have 256 KiB. The public URL may have a path, whether or not the tunnel strips it.",
    ],
    exits: { 0: "ended by Ctrl-C or SIGTERM", 1: "failed, as when the port is in use" },
  },
  "return-brief": {
    output: [
      "The page's path, then `done (decisions=ok, standing_policy=ok, …)`. The other sections are `landed`, `stuck`, `spend` and `closes`, and one that could not read a source is `degraded`.",
    ],
    notes: [
      "Beside a `data/sitting/` it numbers items in `ledger-nightly.json` there, and otherwise in the current ledger.",
      "`agreement 9/10` in its header means that you took the recommended option 9 times of 10.",
    ],
    exits: LEDGER_EXIT,
  },
  posture: {
    output: [
      "`posture` (`attended` or `away`), `last_human_turn`, `away_since`, `away_reason` (`announced` or `silence`), `brief_due` and `returned_from`.",
    ],
    notes: [
      "Four hours of silence is away. A brief is due when a turn ends an absence, or two hours of silence.",
    ],
  },
  "prompt-hook": {
    notes: [
      "A subagent's prompt does not count, nor one that is wrapped in a tag, as task notifications are.",
    ],
  },
  handover: {
    output: [
      "With `--reconcile`: `unchanged`, `changed`, `gone` and `new`, each rows of `{id, summary, section, what}`; the predecessor's unverified `notes`; `path`, `written_at` and `shortfalls`.",
    ],
    notes: [
      "Each run replaces the file, so repeat the notes that still hold. One that opens with an item's id joins that item.",
    ],
  },
};

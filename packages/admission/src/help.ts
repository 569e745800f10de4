import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  "": {
    notes: [
      "On GitHub it takes its label names from `.work-item-tracker.json`, and a broken one gives `bad_binding`.",
    ],
    exits: {
      1: "refused or failed; what was found or taken until then is still printed",
      3: "a change of status is left for the agent: make the tool call in `call`",
    },
  },
  walk: {
    output: [
      "`slots`: `cap`, `active`, `waiting`, `pending`, `free`, and any `paused`, before any take.",
      "`taken` and `candidates`: `key`, `title`, `priority`, `assignees`, and `judge`, the questions left for you, about a `pull-request` (with its `references`), an `assignee` or the `scope`.",
      "`skipped`: `key`, `row`, `evidence`, `tell` (it stays stuck until a person hears of it), and up to five `pull_requests`, each `open`, `merged`, `closed` or `unreadable`.",
      "`failed`, as for `take`, and `stopped`: `enough`, `exhausted`, `no-slot`, `paused`, `scope-none` or `failed`.",
    ],
    notes: ["It skips an issue that it cannot read, and stops after three such outages in a row."],
  },
  take: {
    output: [
      "`taken`, `already_taken`, `skipped`, `not_tried`, and `failed`, which says how the issue was `left`: `untouched`, `announced`, or `unknown`. Take such an issue again before any other.",
    ],
    notes: [
      "The label, which starts the work, is added last. So an interrupted take starts nothing, and the next finishes it.",
    ],
    exits: { 0: "every issue is now taken" },
  },
  start: {
    output: [
      "`holds`, `failed_architects`, `triage` and `pulled_back`, each with a `key`, `reason` and `action`.",
      "`slots`, `open_capabilities`, `report_due`, `lapsed_claims` (each with the `topic` to tell), and `unreadable`, which makes it exit 1.",
    ],
  },
  route: {
    output: [
      "`wake`, `action` (`unreadable` if the issue is) and `reason`, with the last five keys of `start`. Where they apply, `walk`, `children`, `assignee_sentence`, `root` and `topic`.",
      "A mention or escalation with an `id` in its payload gets a `receipt`. End your reply with that line, and the same wake then gives `none`.",
    ],
  },
  report: {
    notes: [
      "It has at most 2,000 characters, and is posted once a UTC day: on `--report-issue`, else on the issue titled `Backlog daily report`, or on Dispatch `Legion daily report`.",
    ],
  },
};

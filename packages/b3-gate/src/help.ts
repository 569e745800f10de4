import type { VerbDetails } from "@watchbill/shared/cli";

const ANY_VERDICT = {
  0: "any verdict or refusal: read the JSON",
  2: "bad usage, or no telling which project is meant",
};

export const details: Record<string, VerbDetails> = {
  anchor: { output: ["`head_sha`, `main_sha` and `investigated_at`."] },
  check: {
    output: [
      "`verdict`, `reason`, `head_sha`, `main_sha`, `investigated_at`, `age_seconds`, `age_state` (`parsed`, `absent` or `unparseable`), `cap_remaining` and `already_attempted`.",
    ],
    notes: [
      "Without `--proposal`, it reads the task's last entry in `metadata.dry_run_proposals` in `tasks.db`. Of a list in a file, too, the last counts.",
      "A note after an entry of `files_referenced`, such as `:12`, `#L12` or ` (new)`, is ignored. The task `042` is `42`.",
      "Untracked files are allowed, and there is no maximum age. A broken config or state makes the cap 0.",
    ],
    exits: ANY_VERDICT,
  },
  "record-launch": {
    output: [
      "`recorded` and `already_attempted`. A refusal adds `reason`, and `error` if it is `no proposal found` or `proposal changed`.",
    ],
    notes: ["It looks at neither the verdict nor the cap."],
    exits: ANY_VERDICT,
  },
  charge: {
    output: [
      "`charged` and `remaining`. A refusal adds `reason`: `cap exceeded`, or one that starts `corrupt state`.",
    ],
    notes: ["Every call costs a slot, and there are no refunds."],
    exits: ANY_VERDICT,
  },
  land: {
    output: [
      "`landed`, with `sha` or `reason`. After a `warning`, main has moved but a later step failed: run it again.",
    ],
    notes: [
      "The proposal must have been launched, and main must not have changed in its files, or the reason starts `drift:`.",
      "`--verify` has an hour, in a checkout with no submodules. No hook that guards main is bypassed.",
      "A repeat costs nothing, and finishes a run that was killed.",
    ],
    exits: { 1: "not landed: main is untouched, and no slot is spent" },
  },
};

import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  "": {
    output: [
      "One line of JSON, with `target_sha` as you typed it, and a `result`.",
      "`rewound` and `reverted` have `backup_ref` and `undo` if main moved, and `reverted` has `sha`. A rewind of pushed commits has a `hint`.",
      "`dry_run` has `leaving`: each commit's `sha`, `author` and `subject`.",
      "`cas_failed` has `current_main`. `error` has `detail`, and if main did move, `main_moved`, `backup_ref` and `undo`.",
    ],
    exits: { 1: "`cas_failed`: main is not where you expected, so look again; or `error`" },
  },
};

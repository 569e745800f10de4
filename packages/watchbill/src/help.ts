import { details as queue } from "@watchbill/escalation-queue/help";
import type { VerbDetails } from "@watchbill/shared/cli";
import { details as sitting } from "@watchbill/sitting/help";

export const details: Record<string, VerbDetails> = {
  ...queue,
  ...sitting,
  waiting: { output: ["As for `prepare-sitting brief`."], exits: sitting.brief?.exits },
  mcp: {},
  history: {
    output: [
      "With `--json`, rows of `id`, `project`, `queue_dir`, `status`, `question`, `first_asked_as`, `asked_at`, `asker`, `resolution`, `choices`, `note`, `answered_by`, `surface`, `answered_at`, `collected`, `collection` and `replaced`.",
    ],
  },
  setup: {
    output: ["With `--json`: `clients`, `changed` (the paths) and `other_clients` (the entry to paste)."],
    exits: { 1: "you declined, or a client's settings could not be changed" },
  },
  doctor: { output: ["With `--json`: `ok`, and `checks`, each with `link`, `ok`, `detail` and `fix`."] },
  hook: {
    notes: [
      "Each reads its event on stdin. No failure blocks a prompt or denies a tool; `claude --debug` shows it.",
    ],
  },
  "db init": {
    notes: ["The schema is named `watchbill`. A release refuses one that is newer than it knows."],
  },
  "db import": {
    output: [
      "`clashes` are records whose ids are taken. `superseded` is a ledger or handover that the team's own replaces.",
    ],
    exits: { 1: "failed, or there were clashes" },
  },
};

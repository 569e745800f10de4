import type { VerbDetails } from "@watchbill/shared/cli";

export const details: Record<string, VerbDetails> = {
  check: {
    output: [
      "`decision`, `reason`, `message`, `until`, `wait_seconds`, `reactive_only`, `threshold` and `windows`.",
      "`proceed` has the reason `under_threshold`. `pause` has `threshold`, `latched` or `stop_event`.",
      "`unknown` means work on, and has `no_snapshot`, `unreadable_snapshot`, `stale_snapshot`, `no_windows`, `other_account`, `account_switched` or `resumed`.",
    ],
    notes: [
      "If both windows are full, the pause lasts until the later reset. A lower reading does not end it, since an idle session can repeat an old one.",
    ],
    exits: { 0: "`proceed` or `unknown`", 75: "`pause`" },
  },
  wait: { output: ["As for `check`."] },
  resume: {
    output: ["`resumed` (false if nothing was paused), `was_until`, `threshold` and `message`."],
    notes: ["Each threshold has its own pause, so give the one that the paused sessions use."],
  },
  tee: {
    output: [
      "Your command's output and exit code, or a line such as `5h 42% · 7d 10%`. A failed save is only a warning.",
    ],
    notes: ["A new whole percent is saved at once. A stale reading never replaces a fresher one."],
  },
};

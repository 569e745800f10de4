import { type Output, report } from "@watchbill/shared/cli";
import { formatAge, formatSeconds, SECOND } from "@watchbill/shared/time";
import type { Advice, Policy } from "./advice.ts";
import { usageLine } from "./usage-line.ts";

const EXPLANATIONS: Readonly<Record<Advice["reason"], string>> = {
  under_threshold: "no current window has reached the threshold",
  threshold: "a window has reached the threshold",
  latched: "a window reached the threshold earlier, and has not reset",
  stop_event: "a rate limit has just stopped a turn",
  no_snapshot: "there is no snapshot; make `rate-guard tee` the status line",
  unreadable_snapshot: "the snapshot is broken, or dated in the future",
  stale_snapshot: "the snapshot is over 10 minutes old",
  no_windows: "the snapshot has no believable window",
  other_account: "the snapshot is of an account that is not logged in",
  account_switched: "the account has changed, and the new one has no snapshot yet",
  resumed: "the operator chose to work on past the threshold",
};

export function describe(advice: Advice): string {
  const until = advice.decision === "pause" ? ` until ${formatSeconds(advice.until)}` : "";
  return `${advice.decision}${until}: ${EXPLANATIONS[advice.reason]}`;
}

export function answer(advice: Advice, { threshold }: Policy, now: number): Output {
  const { decision, reason, windows } = advice;
  const until = advice.decision === "pause" ? advice.until : undefined;
  const value = {
    decision,
    reason,
    message: describe(advice),
    until: until === undefined ? null : formatSeconds(until),
    wait_seconds: Math.max(0, Math.ceil(((until ?? now) - now) / SECOND)),
    reactive_only: decision === "unknown" || reason === "stop_event",
    threshold,
    windows: Object.fromEntries(
      windows.map(({ name, used, resetsAt }) => [
        name,
        { used_percentage: used, resets_at: resetsAt / SECOND },
      ]),
    ),
  };
  return report(value, ({ colour }) => {
    const paint = { proceed: colour.green, pause: colour.red, unknown: colour.yellow }[decision];
    const details = [usageLine(windows), until === undefined ? "" : `${formatAge(until - now)} to go`];
    return [paint(value.message), details.filter(Boolean).join(" · ")].join("\n").trimEnd();
  });
}

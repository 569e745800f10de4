import { UsageError } from "@watchbill/shared/errors";
import type { TrackerOptions } from "./options.ts";
import type { Tracker } from "./tracker.ts";

const GITHUB_ONLY = ["repo", "cap", "label", "designLabel", "stateFile"] as const;

/** Dispatch with the Legion daemon when the environment names both, and GitHub when it names neither. */
export async function openTracker(options: TrackerOptions): Promise<Tracker> {
  const { DISPATCH_URL, LEGION_DAEMON_URL } = process.env;
  if (!DISPATCH_URL && !LEGION_DAEMON_URL) return (await import("./github/open.ts")).openGitHub(options);
  const hint = "Set both DISPATCH_URL and LEGION_DAEMON_URL for Dispatch, or neither for GitHub Issues.";
  if (!DISPATCH_URL || !LEGION_DAEMON_URL) {
    throw new UsageError(`${DISPATCH_URL ? "LEGION_DAEMON_URL" : "DISPATCH_URL"} is not set`, hint);
  }
  const stray = GITHUB_ONLY.find((name) => options[name] !== undefined);
  if (stray !== undefined) {
    const flag = stray.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(`--${flag} is for GitHub Issues, but the environment selects Dispatch`, hint);
  }
  return (await import("./dispatch/open.ts")).openDispatch(DISPATCH_URL, LEGION_DAEMON_URL, options);
}

/** A key from the command line, in its one spelling. */
export function keyIn(tracker: Tracker, text: string): string {
  const key = tracker.keyOf(text);
  if (key === undefined)
    throw new UsageError(`${JSON.stringify(text)} is not an issue key of ${tracker.project}`);
  return key;
}

import { hasName } from "@watchbill/github/shapes";
import { note, type Outcome, report } from "@watchbill/shared/cli";
import { callExit } from "../exits.ts";
import type { SettableStatus } from "../issue.ts";
import { keyIn, openTracker } from "../open.ts";
import type { TrackerOptions } from "../options.ts";
import { renderCall } from "../render.ts";

export async function run(options: TrackerOptions, given: string, status: SettableStatus): Promise<Outcome> {
  const tracker = await openTracker(options);
  const key = keyIn(tracker, given);
  const issue = await tracker.issue(key);
  const call = await tracker.setStatus(issue, status);
  if (status === "todo" && !hasName(issue.labels, tracker.label)) {
    note(`${key} does not carry the ${tracker.label} label, so todo does not admit it as a root.`);
  }
  const result = { key, status, was: issue.status, done: call === undefined, call };
  return {
    output: report(result, () => (call ? renderCall(call) : `${key} is now in ${status}.`)),
    exitCode: callExit(call),
  };
}

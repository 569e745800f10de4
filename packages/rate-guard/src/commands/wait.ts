import { dirname } from "node:path";
import { note, type Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { SECOND } from "@watchbill/shared/time";
import { mayInclude, watchFolders } from "@watchbill/shared/watch";
import type { Advice, Policy } from "../advice.ts";
import { answer, describe } from "../answer.ts";
import { Guard } from "../guard.ts";
import { latchPath } from "../store/latch-file.ts";
import { loginPath, snapshotPath, stopsPath } from "../store/paths.ts";

// Timers stand still while a machine sleeps, and a linked file changes without an event in its folder.
const LONGEST_WATCH = 30 * SECOND;

export async function run({ timeout, ...policy }: Policy & { timeout?: number }): Promise<Outcome> {
  const guard = new Guard(policy);
  const files = [snapshotPath(), stopsPath(), loginPath(), latchPath(policy.threshold)];
  const deadline = Date.now() + (timeout ?? Number.POSITIVE_INFINITY) * SECOND;
  let announced: number | undefined;

  /** Returns the advice once the end of the pause has moved, or when it is time to look anyway. */
  async function watchUntil(end: number): Promise<Advice> {
    const longest = Math.max(0, Math.min(end, deadline) - Date.now());
    for await (const changes of watchFolders(files.map(dirname), {
      timeout: Math.min(longest, LONGEST_WATCH),
    })) {
      if (!files.some((file) => mayInclude(changes, file))) continue;
      const latest = await guard.check();
      if (latest.decision !== "pause" || latest.until !== end) return latest;
      if (announced !== end) note(describe(latest));
      announced = end;
    }
    return guard.check();
  }

  let advice = await guard.check();
  while (advice.decision === "pause" && Date.now() < deadline) advice = await watchUntil(advice.until);
  return {
    output: answer(advice, policy, Date.now()),
    exitCode: advice.decision === "pause" ? EXIT.timedOut : EXIT.done,
  };
}

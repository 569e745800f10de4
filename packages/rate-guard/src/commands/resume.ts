import { type Outcome, report } from "@watchbill/shared/cli";
import { formatSeconds } from "@watchbill/shared/time";
import type { Policy } from "../advice.ts";
import { Guard } from "../guard.ts";

export async function run(policy: Policy): Promise<Outcome> {
  const { threshold } = policy;
  const advice = await new Guard(policy).resume();
  const until = advice.decision === "pause" ? formatSeconds(advice.until) : null;
  const message =
    until === null
      ? `Nothing was paused at a threshold of ${threshold}.`
      : `Ended the pause that was to last until ${until}.`;
  return { output: report({ resumed: until !== null, was_until: until, threshold, message }, () => message) };
}

import type { Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import type { Policy } from "../advice.ts";
import { answer } from "../answer.ts";
import { Guard } from "../guard.ts";

export async function run(policy: Policy): Promise<Outcome> {
  const advice = await new Guard(policy).check();
  return {
    output: answer(advice, policy, Date.now()),
    exitCode: advice.decision === "pause" ? EXIT.held : EXIT.done,
  };
}

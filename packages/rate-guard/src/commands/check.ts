import type { Outcome } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { answer } from "../answer.ts";
import { Guard } from "../guard.ts";
import type { Policy } from "../verdict.ts";

export async function run(policy: Policy): Promise<Outcome> {
  const verdict = await new Guard(policy).check();
  return {
    output: answer(verdict, policy, Date.now()),
    exitCode: verdict.decision === "pause" ? EXIT.held : EXIT.done,
  };
}

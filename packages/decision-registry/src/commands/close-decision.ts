import { lines, type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { type Closing, closeDecision } from "../close.ts";
import { orRefused, registryAt } from "./conventions.ts";

export function run({ root, ...closing }: Closing & { root?: string }): Promise<Outcome> {
  return orRefused("close-decision", async () => {
    const evidence = await textOrStdin(closing.evidence);
    const decision = await closeDecision({ ...closing, evidence }, Date.now(), registryAt(root));
    return { output: lines([closing.id], decision) };
  });
}

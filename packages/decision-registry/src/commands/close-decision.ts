import { lines, type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { type Closing, closeDecision } from "../close.ts";
import { open, orRefused } from "./conventions.ts";

export function run({ root, ...closing }: Closing & { root?: string }): Promise<Outcome> {
  return orRefused("close-decision", async () => {
    const evidence = await textOrStdin(closing.evidence);
    const decision = await closeDecision((await open(root)).registry, { ...closing, evidence });
    return { output: lines([closing.id], decision) };
  });
}

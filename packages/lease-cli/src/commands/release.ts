import type { Outcome } from "@watchbill/shared/cli";
import { type ChangeFlags, runChange } from "../change-verb.ts";
import { releaseLease } from "../holding.ts";

export function run(flags: ChangeFlags): Promise<Outcome> {
  return runChange("lease-release", releaseLease, flags);
}

import type { Outcome } from "@watchbill/shared/cli";
import { releaseLease } from "../holding.ts";
import { type ChangeFlags, runChange } from "./change-verb.ts";

export function run(flags: ChangeFlags): Promise<Outcome> {
  return runChange("lease-release", releaseLease, flags);
}

import type { Outcome } from "@watchbill/shared/cli";
import { type ChangeFlags, runChange } from "../change-verb.ts";
import { renewLease } from "../holding.ts";

export function run(flags: ChangeFlags): Promise<Outcome> {
  return runChange("lease-heartbeat", renewLease, flags);
}

import { run as serve } from "@watchbill/escalation-queue/commands/mcp";
import type { Outcome } from "@watchbill/shared/cli";

/** Always a worker's server: what setup hands to agents has no tool that rules. */
export const run = (options: { projectRoot?: string }): Promise<Outcome> =>
  serve({ ...options, worker: true });

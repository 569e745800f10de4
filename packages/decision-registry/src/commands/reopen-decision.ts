import { findStatuses } from "@watchbill/escalations";
import { lines, note, type Outcome } from "@watchbill/shared/cli";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { reopenDecision, type Target } from "../close.ts";
import { stateAfter } from "../reaping.ts";
import { isRealQueue, normalQueue } from "../registry.ts";
import { orRefused, registryAt } from "./conventions.ts";

export function run({ root, ...target }: Target & { root?: string }): Promise<Outcome> {
  return orRefused("reopen-decision", async () => {
    const decision = await reopenDecision(target, registryAt(root));
    const status = escalationStatus(decision);
    if (stateAfter(status) !== undefined) {
      note(
        `reopen-decision: WARNING: ${decision.escalation_id} is ${status}, so the next reap will close ${decision.id} again. To ask again, file a new escalation.`,
      );
    }
    return { output: lines([target.id], decision) };
  });
}

function escalationStatus({ escalation_id: id, escalations_dir: stamp }: Decision): string | undefined {
  const dir = normalQueue(stamp);
  try {
    return id && isRealQueue(dir) ? findStatuses({ dir }, [id]).records.get(id) : undefined;
  } catch {
    // The decision is open by now, and a queue that cannot be read will not close it.
    return undefined;
  }
}

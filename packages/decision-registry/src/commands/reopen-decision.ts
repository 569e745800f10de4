import { lines, note, type Outcome } from "@watchbill/shared/cli";
import type { Context } from "@watchbill/storage";
import { reopenDecision, type Target } from "../close.ts";
import { stateAfter } from "../reaping.ts";
import { isRealQueue } from "../registry.ts";
import { open, orRefused } from "./conventions.ts";

export function run({ root, ...target }: Target & { root?: string }): Promise<Outcome> {
  return orRefused("reopen-decision", async () => {
    const { context, registry } = await open(root);
    const decision = await reopenDecision(registry, target);
    const status = await escalationStatus(
      context,
      registry.spell.queue(decision.escalations_dir),
      decision.escalation_id,
    );
    if (stateAfter(status) !== undefined) {
      note(
        `reopen-decision: WARNING: ${decision.escalation_id} is ${status}, so the next reap will close ${decision.id} again. To ask again, file a new escalation.`,
      );
    }
    return { output: lines([target.id], decision) };
  });
}

async function escalationStatus(
  { storage }: Context,
  stamp: string,
  id: string | null,
): Promise<string | undefined> {
  if (!id || !isRealQueue(stamp)) return undefined;
  try {
    return (await (await storage.queues.at(stamp)).statuses([id])).records.get(id);
  } catch {
    // The decision is open by now, and a queue that cannot be read will not close it.
    return undefined;
  }
}

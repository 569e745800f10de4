import type { Route } from "@watchbill/escalations/operations/apply-ruling";
import { checkApplied, resolveEscalation, stateOf } from "@watchbill/escalations/operations/resolve";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions, Route {
  resolution: string;
  action?: string;
  resolvedBy?: string;
  resolutionTurns?: number;
  resolutionClass?: string;
  grantedFiles?: string[];
  acknowledgeDeclaredPins?: string[];
  recut?: boolean;
  ruledByHuman?: boolean;
  escalateModel?: boolean;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const ruling = {
    escalation_id: id,
    resolution: await textOrStdin(options.resolution),
    action: options.action,
    resolved_by: options.resolvedBy,
    resolution_turns: options.resolutionTurns,
    resolution_class: options.resolutionClass,
    granted_files: options.grantedFiles,
    acknowledge_declared_pins: options.acknowledgeDeclaredPins,
    recut: options.recut,
    ruled_by_human: options.ruledByHuman,
    escalate_model: options.escalateModel,
  };
  const result = await resolveEscalation(context, queue, ruling, options);
  checkApplied(result, ruling);
  const related = result.related_pending?.map((record) => record.id).join(", ");
  const sentence = `${id} is ${stateOf(result)}.${related ? ` Related, and still pending: ${related}.` : ""}`;
  return { output: confirmation(result, sentence) };
}

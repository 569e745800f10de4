import { amendEscalation } from "@watchbill/escalations/operations/annotate";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  summary?: string;
  detail?: string;
  options?: string[];
  rootCause?: string;
  agentRole?: string;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const result = await amendEscalation(context, queue, id, {
    summary: options.summary,
    detail: await textOrStdin(options.detail),
    options: options.options,
    root_cause: options.rootCause,
    agent_role: options.agentRole,
  });
  return {
    output: confirmation(result, result.amendment_recorded ? `Amended ${id}.` : `${id} says that already.`),
  };
}

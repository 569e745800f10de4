import { amendEscalation } from "@watchbill/escalations/legacy/annotate";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { confirmation } from "../describe.ts";

interface Options extends QueueOptions {
  summary?: string;
  detail?: string;
  options?: string[];
  rootCause?: string;
  agentRole?: string;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const result = await amendEscalation(await locateQueue(options), id, {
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

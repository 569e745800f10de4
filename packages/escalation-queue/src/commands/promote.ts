import { promoteToL2 } from "@watchbill/escalations/operations/promote";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { counted } from "@watchbill/shared/text";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  taskId: string;
  agentRole: string;
  memberIds: string[];
  rootCause: string;
  summary: string;
  evidence?: string;
  options?: string[];
  category?: string;
  severity?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const result = await promoteToL2(context, queue, {
    task_id: options.taskId,
    agent_role: options.agentRole,
    member_ids: options.memberIds,
    root_cause: options.rootCause,
    summary: options.summary,
    evidence: await textOrStdin(options.evidence ?? ""),
    options: options.options ?? [],
    category: options.category,
    severity: options.severity,
  });
  const verb = result.status === "created" ? "Created" : "Folded into";
  return {
    output: confirmation(
      result,
      `${verb} ${result.id}, which has ${counted(result.members.length, "member")}.`,
    ),
  };
}

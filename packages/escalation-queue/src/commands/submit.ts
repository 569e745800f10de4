import { isPaging, mayPage } from "@watchbill/escalations/rules/filing";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import type { QueueOptions } from "@watchbill/storage";
import { fileFromFlags } from "./file.ts";

interface Options extends QueueOptions {
  task: string;
  severity: string;
  category: string;
  summary: string;
  detail?: string;
  agentRole: string;
}

export async function run(options: Options): Promise<Outcome> {
  const { severity, agentRole } = options;
  if (!isPaging(severity)) throw new UsageError(`--severity must be critical or urgent, not ${severity}`);
  if (!mayPage(agentRole)) {
    throw new UsageError(`--agent-role must start with orchestrator- or harness-, unlike ${agentRole}`);
  }
  const filed = await fileFromFlags({ ...options, taskId: options.task, terminalStateIsTheBug: true });
  return { output: lines([filed.id], filed) };
}

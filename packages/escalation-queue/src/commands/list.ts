import { compactRow, listEscalations } from "@watchbill/escalations/operations/list";
import { lines, type Outcome, report, warn } from "@watchbill/shared/cli";
import { counted, oneLine } from "@watchbill/shared/text";
import type { QueueOptions } from "@watchbill/storage";
import { describeList } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  taskId?: string;
  level?: number;
  agentRole?: string;
  status?: string;
  compact?: boolean;
  ids?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const { status = "pending", taskId, level, agentRole } = options;
  const { context, queue } = await openQueue(options);
  const records = await listEscalations(context, queue, {
    status,
    task_id: taskId,
    level,
    agent_role: agentRole,
    compact: options.compact || options.ids,
  });
  for (const other of options.queueDir === undefined ? await context.storage.queues.others(queue) : []) {
    const left = (await other.headlines()).records.length;
    if (left > 0) warn(`this project also has ${counted(left, "pending record")} in --queue-dir ${other.id}`);
  }
  if (options.ids) {
    const ids = records.map(({ id }) => id);
    return { output: lines(ids.map(oneLine), ids) };
  }
  return {
    output: report(options.compact ? records.map(compactRow) : records, (terminal) =>
      records.length > 0
        ? describeList(records, terminal, context.now())
        : oneLine(`Nothing to list in ${queue.id}.`),
    ),
  };
}
